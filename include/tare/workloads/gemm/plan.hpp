#pragma once

// The tile shapes of the gemm kernel, and the choice among them.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <tuple>

#include <tare/cuda/launch.hpp>
#include <tare/workloads/gemm/extents.hpp>

namespace tare::workloads::detail {

/// A block's threads form a grid over its tile of C, and each keeps some elements in registers.
template <unsigned Rows, unsigned Columns, unsigned RowsEach, unsigned ColumnsEach, unsigned Step,
          unsigned Resident, unsigned Percent>
struct gemm_shape {
  static constexpr unsigned rows = Rows;
  static constexpr unsigned columns = Columns;
  static constexpr unsigned rows_each = RowsEach;        ///< a multiple of 4
  static constexpr unsigned columns_each = ColumnsEach;  ///< a multiple of 4
  static constexpr unsigned step = Step;                 ///< terms that are staged at once
  static constexpr unsigned resident = Resident;         ///< blocks on a multiprocessor
  static constexpr unsigned percent = Percent;           ///< of the FP32 peak, on a large product

  static constexpr unsigned threads_down = rows / rows_each;
  static constexpr unsigned threads_across = columns / columns_each;
  static constexpr unsigned threads = threads_down * threads_across;
  /// A loop of 1024 multiply-adds stays in the instruction cache; one of 2048 does not.
  static constexpr unsigned unrolled = 1024 / (rows_each * columns_each);
};

template <class S>
concept tile_shape = S::rows_each % 4 == 0 && S::columns_each % 4 == 0;

using gemm_shapes =
    std::tuple<gemm_shape<128, 128, 8, 8, 16, 2, 75>, gemm_shape<64, 64, 8, 8, 16, 6, 60>,
               gemm_shape<32, 32, 8, 4, 16, 16, 40>>;

/// The fixed cost of a block, and the extra cost of one that adds atomically, in terms of a sum.
inline constexpr std::size_t gemm_block_cost = 32;
inline constexpr std::size_t gemm_atomic_cost = 64;

template <tile_shape Shape>
std::size_t gemm_tiles(gemm_extents size) {
  return ceil_div(size.rows, Shape::rows) * ceil_div(size.columns, Shape::columns);
}

struct gemm_plan {
  std::size_t slice = 0;                                  ///< terms of each sum that a block takes
  double cost = std::numeric_limits<double>::infinity();  ///< to the busiest multiprocessor
};

/// The cheapest way to slice the sums under one shape.
template <tile_shape Shape>
gemm_plan plan_gemm(gemm_extents size, std::size_t multiprocessors) {
  const std::size_t tiles = gemm_tiles<Shape>(size);
  gemm_plan best;
  for (std::size_t slices = std::max<std::size_t>(multiprocessors * Shape::resident / tiles, 1);
       slices > 0; slices /= 2) {
    const std::size_t slice = ceil_div(size.inner, slices * Shape::step) * Shape::step;
    const std::size_t blocks = ceil_div(tiles * ceil_div(size.inner, slice), multiprocessors);
    const std::size_t terms = slice + gemm_block_cost + (slice < size.inner ? gemm_atomic_cost : 0);
    const double cost = static_cast<double>(std::max<std::size_t>(blocks, Shape::resident / 2)) *
                        static_cast<double>(terms) * Shape::rows * Shape::columns / Shape::percent;
    if (cost < best.cost) best = {slice, cost};
  }
  return best;
}

}  // namespace tare::workloads::detail
