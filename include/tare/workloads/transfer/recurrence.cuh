#pragma once

// What vector_seq and vector_rand share: x <- 1.1 x + 1.1, `repeats` times.

#include <concepts>
#include <cstddef>

#include <tare/workloads/transfer/extents.hpp>
#include <tare/workloads/transfer/repeat_kernel.cuh>

namespace tare::workloads::detail {

struct recurrence {
  static constexpr unsigned most_repeats = 800;  ///< not far past it, the values overflow a float

  std::size_t n = 1 << 24;
  unsigned repeats = 100;

  void prepare() const {
    require_extents({n});
    require_range("repeats", repeats, most_repeats);
  }
  [[nodiscard]] tare::work work() const { return {.bytes = 8 * n, .flops = 2 * n * repeats}; }
};

struct recurrence_step {
  static constexpr unsigned inputs = 1;

  template <std::floating_point Real>
  __host__ __device__ static Real step(Real x, Real /*operand*/) {
    return factor * x + factor;
  }
};

}  // namespace tare::workloads::detail
