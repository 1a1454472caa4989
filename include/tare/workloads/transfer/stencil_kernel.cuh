#pragma once

// The kernel of both convolutions. A team of threads owns a strip of columns, one each, and its
// tile is a band of that strip with a halo. In 2D the team moves down the strip; in 3D it moves
// through the planes, and keeps the sums that still lack a plane in registers. Every access is to
// one float, so rows may start anywhere.

#include <algorithm>
#include <concepts>
#include <cstddef>

#include <tare/memory/tile_pipeline.cuh>
#include <tare/workload.cuh>

namespace tare::workloads::detail {

namespace stencil_tuning {
inline constexpr unsigned threads = 256;
/// The rows of a tile. Taller bands read fewer halo rows, and take more registers.
inline constexpr int band = 8;
inline constexpr unsigned depth = 2;
inline constexpr unsigned widest_strip = 128;
/// The tiles that a team takes: few in 2D, where short-lived blocks keep the addresses in flight
/// close together, and more in 3D, where each leg also reads the planes at both its ends.
inline constexpr unsigned longest_leg_2d = 4;
inline constexpr unsigned longest_leg_3d = 24;
/// Legs are shortened until each SM has this many blocks.
inline constexpr unsigned blocks_per_multiprocessor = 4;
}  // namespace stencil_tuning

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
};

/// Teams are numbered by strip first, then by band (in 3D), then by leg.
struct stencil_plan {
  grid_extents grid;
  std::size_t strips;
  std::size_t bands;
  unsigned leg;
};

/// The floats of a team's tile in shared memory.
__host__ __device__ constexpr unsigned sheet_size(unsigned strip) {
  return (stencil_tuning::band + 2) * (strip + 2);
}

/// Where a thread's column of a band lies in the grid. A plane before the first wraps round.
struct band_place {
  std::size_t offset;  ///< of the column's first cell
  bool has_above;
  int rows;  ///< that exist from the first on, counting no further than the halo; -1 if none does

  __device__ band_place(const grid_extents& grid, std::size_t plane, std::size_t top,
                        std::size_t col)
      : offset((plane * grid.rows + top) * grid.cols + col),
        has_above(top > 0),
        rows(plane < grid.planes && top < grid.rows
                 ? static_cast<int>(min(grid.rows - top, std::size_t{stencil_tuning::band + 1}))
                 : -1) {}

  [[nodiscard]] __device__ bool has(int row) const { return row < rows && (row >= 0 || has_above); }
};

/// Stages a band and its halo. `cell` is the place in the sheet of this thread's first row.
template <staging Staging>
__device__ void stage_band(float* cell, const float* in, const band_place& place, std::size_t col,
                           std::size_t cols) {
  using stencil_tuning::band;
  const int pitch = static_cast<int>(blockDim.x) + 2;
  const auto stage_cell = [&](int row, int right) {
    stage_or_zero<Staging>(cell + row * pitch + right, in + (place.offset + row * cols + right),
                           place.has(row) && col + right < cols);
  };
#pragma unroll
  for (int row = -1; row <= band; ++row) stage_cell(row, 0);
  // One cell of the halo's sides for each of the first lanes. A team with fewer lanes than that
  // spans the grid, and has the sides beside border cells only.
  const int lane = static_cast<int>(threadIdx.x);
  if (lane < 2 * (band + 2)) stage_cell(lane / 2 - 1, (lane % 2 == 0 ? -1 : pitch - 2) - lane);
}

/// Adds to `sum` the taps that lie in one plane, round a cell of the sheet.
template <stencil Stencil>
__device__ float add_taps(float sum, int plane, const float* cell, int pitch) {
  constexpr auto taps = Stencil::taps();
#pragma unroll
  for (unsigned at = 0; at < taps.size(); ++at) {
    if (taps[at].plane == plane) sum += taps[at].weight * cell[taps[at].row * pitch + taps[at].col];
  }
  return sum;
}

/// The block is as wide as a strip, and has a team in each line.
template <staging Staging, stencil Stencil>
__global__ void __launch_bounds__(stencil_tuning::threads, 1024 / stencil_tuning::threads)
    stencil_kernel(stencil_plan plan, const float* __restrict__ in, float* __restrict__ out) {
  using stencil_tuning::band;
  constexpr unsigned reach = Stencil::reach;
  extern __shared__ float stencil_slots[];
  const grid_extents& grid = plan.grid;
  const int pitch = static_cast<int>(blockDim.x) + 2;
  const auto cell_in = [&](unsigned slot) {
    return stencil_slots + (slot * blockDim.y + threadIdx.y) * sheet_size(blockDim.x) + pitch + 1 +
           threadIdx.x;
  };

  const std::size_t team = std::size_t{blockIdx.x} * blockDim.y + threadIdx.y;
  const std::size_t col = team % plan.strips * blockDim.x + threadIdx.x;
  const std::size_t line = team / plan.strips;
  const std::size_t start = (reach > 0 ? line / plan.bands : line) * plan.leg;
  const std::size_t top = reach > 0 ? line % plan.bands * band : 0;
  const auto place_at = [&](std::size_t step) {
    return reach > 0 ? band_place(grid, step, top, col) : band_place(grid, 0, step * band, col);
  };

  float lacking_one[band] = {};  // sums for the plane before the tile's, which it completes
  float lacking_two[band] = {};  // and for the tile's own
  for_each_tile<Staging, stencil_tuning::depth>(
      plan.leg + 2 * reach,
      [&](unsigned tile, unsigned slot) {
        stage_band<Staging>(cell_in(slot), in, place_at(start + tile - reach), col, grid.cols);
      },
      [&](unsigned tile, unsigned slot) {
        const std::size_t step = start + tile - 2 * reach;
        const band_place place = place_at(step);
        const bool writes = tile + 1 > 2 * reach && col < grid.cols;
        const bool inner =
            col > 0 && col + 1 < grid.cols && (reach == 0 || (step > 0 && step + 1 < grid.planes));
        float sums[band];
#pragma unroll
        for (int row = 0; row < band; ++row) {
          const float* cell = cell_in(slot) + row * pitch;
          sums[row] = add_taps<Stencil>(lacking_one[row], reach, cell, pitch);
          if constexpr (reach > 0) {
            lacking_one[row] = add_taps<Stencil>(lacking_two[row], 0, cell, pitch);
            lacking_two[row] = add_taps<Stencil>(0, -1, cell, pitch);
          }
        }
#pragma unroll
        for (int row = 0; row < band; ++row) {
          const float value = inner && place.has(row - 1) && place.has(row + 1) ? sums[row] : 0;
          if (writes && place.has(row)) out[place.offset + row * grid.cols] = value;
        }
      });
}

template <stencil Stencil, staging Staging>
void launch_stencil(staged_launch<Staging> launch, const grid_extents& grid, const float* in,
                    float* out) {
  using namespace stencil_tuning;
  // Strips are equally wide, in whole warps if there are several.
  const std::size_t strips = ceil_div(grid.cols, widest_strip);
  const unsigned strip =
      strips > 1 ? 32 * blocks_for(grid.cols, 32 * strips) : std::max<unsigned>(grid.cols, 4);
  const dim3 block(strip, threads / strip);

  const std::size_t bands = ceil_div(grid.rows, band);
  const std::size_t steps = Stencil::reach > 0 ? grid.planes : bands;
  const std::size_t teams_in_step = Stencil::reach > 0 ? strips * bands : strips;
  const std::size_t wanted_teams =
      std::size_t{block.y} * blocks_per_multiprocessor * launch.device().multiprocessors;
  const std::size_t legs =
      std::max(ceil_div(steps, Stencil::reach > 0 ? longest_leg_3d : longest_leg_2d),
               wanted_teams / teams_in_step);
  const stencil_plan plan{grid, strips, bands, blocks_for(steps, legs)};

  const unsigned blocks = blocks_for(teams_in_step * ceil_div(steps, plan.leg), block.y);
  const std::size_t shared_bytes = sizeof(float) * depth * block.y * sheet_size(strip);
  stencil_kernel<Staging, Stencil><<<blocks, block, shared_bytes, launch.stream()>>>(plan, in, out);
}

}  // namespace tare::workloads::detail
