#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>

#include <tare/workload.cuh>
#include <tare/workloads/gemm/check.hpp>
#include <tare/workloads/gemm/kernel.cuh>
#include <tare/workloads/gemm/reference.hpp>
#include <tare/workloads/transfer/extents.hpp>

namespace tare::workloads {

/// C <- 1.1 A B + 1.1 C, where C is `rows` by `cols`: all of a workload but its `run`.
struct gemm_problem : detail::matrix_extents {
  /// `n` in each size class.
  static constexpr std::array<std::uint64_t, 6> sizes{512, 1024, 4096, 8192, 16384, 32768};
  static constexpr float factor = detail::factor;

  std::optional<std::size_t> inner{};  ///< the columns of A and rows of B; `n` unless given

  [[nodiscard]] detail::gemm_extents extents() const {
    return {height(), width(), inner.value_or(n)};
  }

  void prepare() const { detail::require_extents({height(), width(), extents().inner}); }
  [[nodiscard]] auto buffers() const {
    const auto size = extents();
    return std::tuple{in<float>(size.rows * size.inner), in<float>(size.inner * size.columns),
                      inout<float>(size.rows * size.columns)};
  }
  [[nodiscard]] tare::work work() const {
    const auto size = extents();
    const std::size_t results = size.rows * size.columns;
    return {.bytes = sizeof(float) * ((size.rows + size.columns) * size.inner + 2 * results),
            .flops = 2 * results * size.inner};
  }

  void reference(span<const float> a, span<const float> b, span<float> c) const {
    detail::gemm_reference(extents(), a.data(), b.data(), c.data());
  }
  void verify(span<const float> a, span<const float> b, changed<float> c) const {
    detail::gemm_check(extents(), a.data(), b.data(), c).run();
  }
};

/// The product in true FP32, on the FMA units.
struct gemm : gemm_problem {
  static constexpr auto name = "gemm";
  static constexpr std::size_t last_tile = std::tuple_size_v<detail::tile_shapes> - 1;

  /// A block's part of C: 0 is 64 by 128, 1 is 64 by 16, 2 is 16 by 64, 3 is 4 by 4, and 4 is 8
  /// by 16. Unless it is given, the extents decide.
  std::optional<std::size_t> tile{};

  [[nodiscard]] detail::gemm_plan set_up(launch where, span<const float> /*a*/,
                                         span<const float> /*b*/, span<float> /*c*/) const {
    return plan_gemm(detail::tile_shapes{}, extents(), where.device().multiprocessors, tile);
  }

  template <staging Staging>
  void run(staged_launch<Staging> where, const detail::gemm_plan& plan, span<const float> a,
           span<const float> b, span<float> c) const {
    detail::launch_gemm<Staging>(detail::tile_shapes{}, plan, where.stream(), extents(), a.data(),
                                 b.data(), c);
  }
};

}  // namespace tare::workloads
