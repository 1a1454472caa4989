// The matrix product of UVMAsyncBench (Li et al., IISWC 2023).

#include <tare/workloads/gemm.cuh>

using tare::workloads::gemm_problem;

// clang-format off
TARE_REGISTER(tare::workloads::gemm, tare::study_policies)
    .axis("n", &gemm_problem::n).at_least(1).sizes(gemm_problem::sizes)
    .axis("rows", &gemm_problem::rows).at_least(1)
    .axis("cols", &gemm_problem::cols).at_least(1)
    .axis("inner", &gemm_problem::inner).at_least(1);
// clang-format on
