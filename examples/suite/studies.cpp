// The studies of the tare program. The host compiler builds their reports sooner than nvcc would.

#include <tare/workloads/cache/study.hpp>
#include <tare/workloads/sedov/study.hpp>
#include <tare/workloads/sort/study.hpp>
#include <tare/workloads/transfer/study.hpp>

TARE_STUDY(tare::workloads::caches::cache_study());
TARE_STUDY(tare::sedov::sedov_study());
TARE_STUDY(tare::workloads::sorting::sort_study());
TARE_STUDY(tare::workloads::transfer::modes_study());
TARE_STUDY(tare::workloads::transfer::threads_study());
