// Our matrix product beside cuBLAS's, both in true FP32.
//
//   tare-peers --study gemm --size large --measure kernel

#include <cstdint>

#include <tare/workloads/gemm.cuh>

#include "cublas.hpp"

namespace {

using tare::workloads::gemm;
using tare::workloads::gemm_problem;

struct cublas_gemm : gemm_problem {
  static constexpr auto name = "cublas_gemm";

  static peers::cublas set_up(tare::launch launch, tare::span<const float> /*a*/,
                              tare::span<const float> /*b*/, tare::span<float> /*c*/) {
    return peers::cublas(launch);
  }

  /// cuBLAS is column-major, so it is given the transposed product, B' A'. Its default math mode
  /// leaves TF32 off.
  void run(tare::launch /*launch*/, peers::cublas& library, tare::span<const float> a,
           tare::span<const float> b, tare::span<float> c) const {
    const auto size = extents();
    const auto across = static_cast<std::int64_t>(size.columns);
    const auto terms = static_cast<std::int64_t>(size.inner);
    peers::check(cublasSgemm_64(library.get(), CUBLAS_OP_N, CUBLAS_OP_N, across,
                                static_cast<std::int64_t>(size.rows), terms, &factor, b.data(),
                                across, a.data(), terms, &factor, c.data(), across));
  }
};

}  // namespace

// clang-format off
TARE_REGISTER(gemm, tare::policies<tare::standard, tare::async>)
    .axis("n", &gemm_problem::n).at_least(1).sizes(gemm_problem::sizes)
    .axis("rows", &gemm_problem::rows).at_least(1)
    .axis("cols", &gemm_problem::cols).at_least(1)
    .axis("inner", &gemm_problem::inner).at_least(1)
    .axis("tile", &gemm::tile).at_most(gemm::last_tile).tuning();
TARE_REGISTER(cublas_gemm)
    .axis("n", &gemm_problem::n).at_least(1).sizes(gemm_problem::sizes)
    .axis("rows", &gemm_problem::rows).at_least(1)
    .axis("cols", &gemm_problem::cols).at_least(1)
    .axis("inner", &gemm_problem::inner).at_least(1);
// clang-format on
TARE_STUDY(.name = "gemm", .parts = {{"gemm"}, {"cublas_gemm"}});
