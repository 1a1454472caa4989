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

namespace tare::workloads {

/// C <- 1.1 A B + 1.1 C over row-major floats: all of the workload but its `run`.
struct gemm_problem {
  /// `n` in each size class.
  static constexpr std::array<std::uint64_t, 6> sizes{512, 1024, 4096, 8192, 16384, 32768};

  static constexpr float scale = detail::gemm_scale;

  std::size_t n = 1024;
  std::optional<std::size_t> rows{};   ///< of A and C; `n` unless set
  std::optional<std::size_t> cols{};   ///< of B and C
  std::optional<std::size_t> inner{};  ///< columns of A and rows of B

  [[nodiscard]] detail::gemm_extents extents() const {
    return {rows.value_or(n), cols.value_or(n), inner.value_or(n)};
  }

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

  template <staging Staging>
  void run(staged_launch<Staging> where, span<const float> a, span<const float> b,
           span<float> c) const {
    detail::launch_cheapest<Staging>(detail::gemm_shapes{}, where, extents(), a.data(), b.data(),
                                     c);
  }
};

}  // namespace tare::workloads
