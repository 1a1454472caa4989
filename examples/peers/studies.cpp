// The sort study beside CUB. The host compiler builds its report sooner than nvcc would.

#include <tare/workloads/sort/report.hpp>

TARE_STUDY(.name = "sort", .parts = {{"bitonic_sort"}, {"cub_kernel_sort"}, {"cub_segmented_sort"}},
           .report = tare::workloads::sorting::sort_report);
