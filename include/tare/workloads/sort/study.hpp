#pragma once

// The sort study, after a row-wise bitonic sort that was profiled with CubeCL.

#include <tare/workloads/sort/report.hpp>

namespace tare::workloads::sorting {

/// The single rows come first, so that their first calls are the ones that load the kernels.
inline study sort_study() {
  return {.name = "sort",
          .parts = {{"fill_random", {"n=128,512,2048,2^26"}},
                    {"bitonic_sort", {"rows=1", "row_size=128,512,2048"}},
                    {"bitonic_sort",
                     {"row_size=8,32,100,128,512,1000,1024,2048,3000,4096,16384,65536,2^20,2^24"}}},
          .report = sort_report};
}

}  // namespace tare::workloads::sorting
