#pragma once

// The two studies of UVMAsyncBench (Li et al., IISWC 2023).

#include <tare/workloads/transfer/report.hpp>

namespace tare::workloads::transfer {

/// Seven workloads under each memory policy.
inline study modes_study() {
  return {
      .name = "modes",
      .parts =
          {{"vector_seq"}, {"vector_rand"}, {"saxpy"}, {"gemv"}, {"2DCONV"}, {"3DCONV"}, {"gemm"}},
      .by_default = true,
      .report = modes_report};
}

/// One workload in 64 blocks of ever fewer threads.
inline study threads_study() {
  return {.name = "threads",
          .parts = {{"vector_seq", {"blocks=64", "threads=1024,512,256,128,64,32"}}},
          .report = threads_report};
}

}  // namespace tare::workloads::transfer
