#pragma once

// The weights of a convolution, and the grid that they are applied to.

#include <concepts>
#include <cstddef>

namespace tare::workloads::detail {

/// The weight of the input at an offset of -1, 0 or 1 along each axis.
struct tap {
  int plane;
  int row;
  int col;
  float weight;
};

/// `reach` is 1 if some taps lie in other planes, and otherwise 0.
template <class S>
concept stencil = (S::reach == 0 || S::reach == 1) && requires {
  { S::taps()[0] } -> std::convertible_to<tap>;
};

struct grid_extents {
  std::size_t planes;
  std::size_t rows;
  std::size_t cols;

  [[nodiscard]] std::size_t cells() const { return planes * rows * cols; }
  /// The cells in one step along the slowest axis that a stencil reaches over.
  template <stencil Stencil>
  [[nodiscard]] std::size_t slab() const {
    return Stencil::reach > 0 ? rows * cols : cols;
  }
  /// How many cells apart in memory a tap and its sum can be.
  template <stencil Stencil>
  [[nodiscard]] std::size_t farthest_tap() const {
    return (Stencil::reach * rows + 1) * cols + 1;
  }
  template <stencil Stencil>
  [[nodiscard]] bool is_all_border() const {
    return rows < 3 || cols < 3 || planes <= 2 * Stencil::reach;
  }
};

/// Adds to `sum` the taps that lie in one plane, round a cell of a tile.
template <stencil Stencil>
__device__ float add_taps(float sum, int plane, const float* cell, int pitch) {
  constexpr auto taps = Stencil::taps();
#pragma unroll
  for (unsigned at = 0; at < taps.size(); ++at) {
    if (taps[at].plane == plane) sum += taps[at].weight * cell[taps[at].row * pitch + taps[at].col];
  }
  return sum;
}

}  // namespace tare::workloads::detail
