// The matrix product of UVMAsyncBench (Li et al., IISWC 2023).

#include <string>

#include <tare/workloads/gemm.cuh>

using tare::workloads::gemm;

// clang-format off
TARE_REGISTER(gemm, tare::study_policies)
    .axis("n", &gemm::n).at_least(1).sizes(gemm::sizes)
    .axis("rows", &gemm::rows).at_least(1)
    .axis("cols", &gemm::cols).at_least(1)
    .axis("inner", &gemm::inner).at_least(1)
    .axis("tile", &gemm::tile).at_most(gemm::last_tile)
    .search("0:" + std::to_string(gemm::last_tile));
// clang-format on
