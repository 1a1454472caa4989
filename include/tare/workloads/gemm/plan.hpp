#pragma once

// The tile shapes of the gemm kernel, and the choice among them.

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <tuple>

#include <tare/cuda/launch.hpp>
#include <tare/workloads/gemm/extents.hpp>

namespace tare::workloads::detail {

/// A block's threads form a grid over its tile of C, and each keeps some elements in registers.
/// `Layers` such grids take turns at the terms.
template <unsigned Rows, unsigned Columns, unsigned Each, unsigned Layers = 1>
struct thread_grid {
  static constexpr unsigned rows = Rows;
  static constexpr unsigned columns = Columns;
  static constexpr unsigned each = Each;  ///< the edge of one thread's square of elements
  static constexpr unsigned threads_down = rows / each;
  static constexpr unsigned threads_across = columns / each;
  static constexpr unsigned layers = Layers;
  static constexpr unsigned threads_in_layer = threads_down * threads_across;
  static constexpr unsigned threads = threads_in_layer * layers;
};

/// Shared memory is read four floats at a time, and layers are joined within one warp.
template <class S>
concept tile_shape = S::each % 4 == 0 && S::step % 8 == 0 && (S::layers == 1 || S::threads == 32);

/// For most products.
struct full_tile : thread_grid<64, 128, 8> {
  /// The terms that are staged at once. Their 1024 multiply-adds stay in the instruction cache; a
  /// loop of 2048 is 8% slower.
  static constexpr unsigned step = 16;
  /// The blocks that share a multiprocessor. Four would leave a thread 128 registers, too few for
  /// the compiler to keep operands in different banks.
  static constexpr unsigned resident = 3;
  /// A multiprocessor's cycles for one term of one tile, measured on sm_90.
  static constexpr double cycles = 86;
};

/// For few columns. Memory is the limit, so a step takes a whole cache line from each row of A.
struct tall_tile : thread_grid<64, 16, 4> {
  static constexpr unsigned step = 32;
  static constexpr unsigned resident = 8;
  static constexpr double cycles = 23;
};

/// For few rows, and for small products.
struct flat_tile : thread_grid<16, 64, 4> {
  static constexpr unsigned step = 32;
  static constexpr unsigned resident = 8;
  static constexpr double cycles = 18;
};

/// For a few long sums.
struct deep_tile : thread_grid<4, 4, 4, 32> {
  static constexpr unsigned step = 128;
  static constexpr unsigned resident = 16;
  static constexpr double cycles = 1.5;
};

/// For long sums in a few rows, where `deep_tile` would use half of each sector of B that it reads.
struct strip_tile : thread_grid<8, 16, 4, 4> {
  static constexpr unsigned step = 32;
  static constexpr unsigned resident = 16;
  static constexpr double cycles = 4.2;
};

using tile_shapes = std::tuple<full_tile, tall_tile, flat_tile, deep_tile, strip_tile>;

/// What a block costs besides its terms, in terms for each thread: always, and when it adds
/// atomically.
inline constexpr std::size_t block_overhead = 12;
inline constexpr std::size_t sliced_block_overhead = 36;
/// The cycles of the extra launch that comes before sliced sums.
inline constexpr double slicing_cycles = 3000;
/// The kernel counts a slice's terms in an `int`.
inline constexpr std::size_t longest_slice = std::size_t{1} << 30U;

struct gemm_plan {
  std::size_t shape = 0;  ///< in `tile_shapes`
  std::size_t tiles = 0;
  std::size_t slice = 0;                                    ///< terms of each sum for one block
  double cycles = std::numeric_limits<double>::infinity();  ///< of the busiest multiprocessor
};

/// Tries the slices that give each multiprocessor one block, two, and so on up to three waves.
template <tile_shape Shape>
gemm_plan best_slicing(gemm_extents size, std::size_t multiprocessors) {
  const std::size_t tiles =
      ceil_div(size.rows, Shape::rows) * ceil_div(size.columns, Shape::columns);
  gemm_plan best;
  for (std::size_t wanted = 0; wanted <= 3 * Shape::resident; ++wanted) {
    const std::size_t slices = std::max<std::size_t>(wanted * multiprocessors / tiles, 1);
    const std::size_t slice =
        std::min(ceil_div(size.inner, slices * Shape::step) * Shape::step, longest_slice);
    const bool sliced = slice < size.inner;
    const std::size_t blocks = ceil_div(tiles * ceil_div(size.inner, slice), multiprocessors);
    // Each wave, full or not, adds waits as long as a quarter of a full one. That leans towards
    // full waves, which plain loads need in order to hide their latency.
    const std::size_t quarters = 4 * blocks + ceil_div(blocks, Shape::resident) * Shape::resident;
    const std::size_t terms =
        slice + Shape::layers * (sliced ? sliced_block_overhead : block_overhead);
    const double cycles =
        static_cast<double>(quarters * terms) / 4 * Shape::cycles + (sliced ? slicing_cycles : 0);
    if (cycles < best.cycles) best = {.tiles = tiles, .slice = slice, .cycles = cycles};
  }
  return best;
}

/// The plan that should finish soonest, among those of one `shape` if that is given.
template <tile_shape... Shapes>
gemm_plan plan_gemm(std::tuple<Shapes...> /*shapes*/, gemm_extents size,
                    std::size_t multiprocessors, std::optional<std::size_t> shape) {
  const std::array plans{best_slicing<Shapes>(size, multiprocessors)...};
  const auto soonest = std::ranges::min_element(plans, {}, &gemm_plan::cycles) - plans.begin();
  const std::size_t chosen = shape.value_or(soonest);
  gemm_plan plan = plans.at(chosen);
  plan.shape = chosen;
  return plan;
}

}  // namespace tare::workloads::detail
