#pragma once

// The matrix product on the CPU, in double.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>

#include <tare/cuda/launch.hpp>
#include <tare/support/parallel.hpp>
#include <tare/workloads/gemm/extents.hpp>
#include <tare/workloads/transfer/terms.hpp>

namespace tare::workloads::detail {

/// The part of A B that is summed at once: 16 KiB of doubles, which stay in the L1 cache.
inline constexpr std::size_t patch_rows = 16;
inline constexpr std::size_t patch_columns = 128;

template <class F>
concept sum_user = std::invocable<const F&, std::size_t, std::size_t, double>;

/// Calls `use(row, column, sum)` for the elements of A B in one patch.
template <std::floating_point T, sum_user Use>
void sum_patch(gemm_extents size, const float* a, const T* b, std::size_t top, std::size_t left,
               const Use& use) {
  const std::size_t rows = std::min(patch_rows, size.rows - top);
  const std::size_t columns = std::min(patch_columns, size.columns - left);
  std::array<std::array<double, patch_columns>, patch_rows> sums{};
  std::array<double, patch_columns> from_b{};
  for (std::size_t k = 0; k < size.inner; ++k) {
    std::copy_n(b + k * size.columns + left, columns, from_b.begin());
    for (std::size_t i = 0; i < rows; ++i) {
      const double from_a = a[(top + i) * size.inner + k];
      for (std::size_t j = 0; j < columns; ++j) sums[i][j] += from_a * from_b[j];
    }
  }
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) use(top + i, left + j, sums[i][j]);
  }
}

/// Calls `use(row, column, sum)` for every element of A B, from several threads.
template <std::floating_point T, sum_user Use>
void for_each_sum(gemm_extents size, const float* a, const T* b, const Use& use) {
  const std::size_t across = ceil_div(size.columns, patch_columns);
  const std::size_t terms = patch_rows * std::min(patch_columns, size.columns) * size.inner;
  parallel_for(ceil_div(size.rows, patch_rows) * across, terms_per_thread / terms,
               [&](std::size_t patch, std::size_t last) {
                 for (; patch < last; ++patch) {
                   sum_patch(size, a, b, patch / across * patch_rows,
                             patch % across * patch_columns, use);
                 }
               });
}

/// An element of C, from its element of A B and its earlier value.
inline double gemm_result(double sum, double before) { return factor * (sum + before); }

inline void gemm_reference(gemm_extents size, const float* a, const float* b, float* c) {
  for_each_sum(size, a, b, [&](std::size_t row, std::size_t column, double sum) {
    const std::size_t index = row * size.columns + column;
    c[index] = static_cast<float>(gemm_result(sum, c[index]));
  });
}

}  // namespace tare::workloads::detail
