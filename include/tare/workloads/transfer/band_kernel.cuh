#pragma once

// The kernel of both convolutions for most grids. A team of threads owns a strip of columns, one
// each, and its tile is a band of that strip with a halo. In 2D the team moves down the strip; in
// 3D it moves through the planes, and keeps the sums that still lack a plane in registers. Every
// access is to one float, so rows may start anywhere.

#include <algorithm>
#include <cstddef>

#include <tare/memory/tile_pipeline.cuh>
#include <tare/workload.cuh>
#include <tare/workloads/transfer/stencil.cuh>

namespace tare::workloads::detail {

namespace band_tuning {
inline constexpr unsigned threads = 256;
/// More slots would take the L1 that plain loads need while they are in flight.
inline constexpr unsigned depth = 2;
/// The rows of a tile. Taller bands read fewer halo rows, and take more registers.
inline constexpr int tall_band = 12;
/// For grids of few rows, which would leave much of a tall band empty.
inline constexpr int middle_band = 5;
inline constexpr int short_band = 3;
/// With fewer columns, the tall tiles of so many teams would not fit in shared memory.
inline constexpr unsigned narrowest_tall = 8;
inline constexpr unsigned widest_strip = threads;
/// The most tiles that a team takes. In 2D they are few, since short-lived blocks keep the
/// addresses in flight close together; in 3D many, since each leg also reads a plane beyond both
/// its ends.
inline constexpr std::size_t longest_leg_2d = 3;
inline constexpr std::size_t longest_leg_3d = 64;
/// On an SM; with more, a tall band in 3D would spill. Legs are shortened until the blocks fill
/// them.
inline constexpr unsigned resident_blocks = 3;
}  // namespace band_tuning

/// Teams are numbered by strip first, then by band (in 3D), then by leg.
struct band_plan {
  grid_extents grid;
  unsigned strips;
  unsigned bands;
  unsigned leg;
};

/// The first lanes of a team stage the two sides of the halo, so a strip must have enough of them.
template <int Band>
concept band_height = Band > 0 && 2 * (Band + 2) <= 32;

/// A thread's column of a band.
template <int Band>
  requires band_height<Band>
struct band_column {
  /// The floats of a team's tile: the band, its halo and a spare row. It is padded so that the
  /// teams in a warp use different banks.
  __host__ __device__ static constexpr unsigned sheet_size(unsigned strip) {
    return strip + ((Band + 3) * (strip + 2) - strip + 31) / 32 * 32;
  }

  std::size_t offset;  ///< of its first cell in the grid
  int first_row;       ///< -1, or 0 at the top of a plane
  int last_row;        ///< `Band`, or less at the bottom; -2 outside the grid

  /// A plane before the first wraps round, and so is outside.
  __device__ band_column(const grid_extents& grid, std::size_t plane, std::size_t top,
                         std::size_t col)
      : offset((plane * grid.rows + top) * grid.cols + col),
        first_row(top > 0 ? -1 : 0),
        last_row(plane < grid.planes && top < grid.rows
                     ? static_cast<int>(min(grid.rows - top - 1, std::size_t{Band}))
                     : -2) {}

  /// `cell` is the place of the column's first cell in the team's tile.
  template <staging Staging>
  __device__ void stage(float* cell, const float* in, std::size_t col, std::size_t cols) const {
    const int lane = static_cast<int>(threadIdx.x);
    const int pitch = static_cast<int>(blockDim.x) + 2;
    const int last = col < cols ? last_row : -2;
    const float* from = in + offset - cols;
#pragma unroll
    for (int row = -1; row <= Band; ++row, from += cols) {
      stage_or_zero<Staging>(cell + row * pitch, from, row <= last && (row >= 0 || first_row < 0));
    }
    // The lanes that have no cell of the sides write to the spare row, since a branch would hold
    // this load back. A team with too few lanes spans the grid, and needs no sides.
    const int row = min(lane / 2 - 1, Band + 1);
    const int right = row > Band ? 0 : (lane % 2 == 0 ? -1 : pitch - 2) - lane;
    stage_or_zero<Staging>(cell + row * pitch + right, in + (offset + row * cols + right),
                           row >= first_row && row <= last_row && col + right < cols);
  }

  /// Stores the sums, or zeros on the border. `inner` says that the column is not on it.
  __device__ void store(float* out, const float (&sums)[Band], std::size_t cols, bool inner) const {
    const int inner_rows = inner ? last_row : 0;
    float* to = out + offset;
#pragma unroll
    for (int row = 0; row < Band; ++row, to += cols) {
      const float value = row < inner_rows && (row > 0 || first_row < 0) ? sums[row] : 0;
      if (row <= last_row) *to = value;
    }
  }
};

/// The block is as wide as a strip, and has a team in each line.
template <staging Staging, stencil Stencil, int Band>
  requires band_height<Band>
__global__ void __launch_bounds__(band_tuning::threads, band_tuning::resident_blocks)
    band_kernel(band_plan plan, const float* __restrict__ in, float* __restrict__ out) {
  using column = band_column<Band>;
  constexpr int reach = Stencil::reach;
  extern __shared__ float band_slots[];
  const grid_extents& grid = plan.grid;
  const int pitch = static_cast<int>(blockDim.x) + 2;
  const auto cell_in = [&](unsigned slot) {
    const unsigned sheet = (slot * blockDim.y + threadIdx.y) * column::sheet_size(blockDim.x);
    return band_slots + (sheet + pitch + 1 + threadIdx.x);
  };

  const unsigned team = blockIdx.x * blockDim.y + threadIdx.y;
  const unsigned line = team / plan.strips;
  const std::size_t col = std::size_t{team % plan.strips} * blockDim.x + threadIdx.x;
  const std::size_t start = std::size_t{reach > 0 ? line / plan.bands : line} * plan.leg;
  const std::size_t top = std::size_t{line % plan.bands} * Band;
  const auto column_at = [&](std::size_t step) {
    return reach > 0 ? column(grid, step, top, col) : column(grid, 0, step * Band, col);
  };

  float before[Band] = {};  // the sums so far for the plane before the tile's, which it completes
  float level[Band] = {};   // and for the tile's own
  for_each_tile<Staging, band_tuning::depth>(
      plan.leg + 2 * reach,
      [&](unsigned tile, unsigned slot) {
        column_at(start + tile - reach).template stage<Staging>(cell_in(slot), in, col, grid.cols);
      },
      [&](unsigned tile, unsigned slot) {
        float sums[Band];
#pragma unroll
        for (int row = 0; row < Band; ++row) {
          const float* cell = cell_in(slot) + row * pitch;
          sums[row] = add_taps<Stencil>(before[row], reach, cell, pitch);
          if constexpr (reach > 0) {
            before[row] = add_taps<Stencil>(level[row], 0, cell, pitch);
            level[row] = add_taps<Stencil>(0, -1, cell, pitch);
          }
        }
        if (static_cast<int>(tile) < 2 * reach || col >= grid.cols) return;
        const std::size_t step = start + tile - 2 * reach;
        const bool inner_plane = reach == 0 || (step > 0 && step + 1 < grid.planes);
        column_at(step).store(out, sums, grid.cols, inner_plane && col > 0 && col + 1 < grid.cols);
      });
}

template <stencil Stencil, int Band, staging Staging>
  requires band_height<Band>
void launch_bands_of(staged_launch<Staging> launch, const grid_extents& grid, const float* in,
                     float* out) {
  using namespace band_tuning;
  constexpr bool in_3d = Stencil::reach > 0;
  // Strips are equally wide, in whole warps if there are several.
  const unsigned strips = blocks_for(grid.cols, widest_strip);
  const unsigned strip = strips > 1 ? 32 * blocks_for(ceil_div(grid.cols, strips), 32) : grid.cols;
  const dim3 block(strip, threads / strip);

  const std::size_t bands = ceil_div(grid.rows, Band);
  const std::size_t steps = in_3d ? grid.planes : bands;
  const std::size_t teams_in_step = in_3d ? strips * bands : strips;
  const std::size_t wanted_teams =
      std::size_t{block.y} * resident_blocks * launch.device().multiprocessors;
  const std::size_t longest = in_3d ? longest_leg_3d : longest_leg_2d;
  const std::size_t legs = std::max(ceil_div(steps, longest), wanted_teams / teams_in_step);
  const band_plan plan{grid, strips, in_3d ? blocks_for(bands, 1) : 1, blocks_for(steps, legs)};

  const unsigned teams = blocks_for(teams_in_step * ceil_div(steps, plan.leg), 1);
  const std::size_t shared = sizeof(float) * depth * block.y * band_column<Band>::sheet_size(strip);
  band_kernel<Staging, Stencil, Band>
      <<<blocks_for(teams, block.y), block, shared, launch.stream()>>>(plan, in, out);
}

/// Takes the bands that have the fewest rows, counting halos and empty ones.
template <stencil Stencil, staging Staging>
void launch_bands(staged_launch<Staging> launch, const grid_extents& grid, const float* in,
                  float* out) {
  using namespace band_tuning;
  const auto staged_rows = [&](unsigned band) { return ceil_div(grid.rows, band) * (band + 2); };
  if (grid.cols >= narrowest_tall &&
      staged_rows(tall_band) <= std::min(staged_rows(middle_band), staged_rows(short_band))) {
    launch_bands_of<Stencil, tall_band>(launch, grid, in, out);
  } else if (staged_rows(middle_band) <= staged_rows(short_band)) {
    launch_bands_of<Stencil, middle_band>(launch, grid, in, out);
  } else {
    launch_bands_of<Stencil, short_band>(launch, grid, in, out);
  }
}

}  // namespace tare::workloads::detail
