#pragma once

// The kernel of both convolutions for a grid of small slabs: rows in 2D, or planes in 3D. The grid
// is read as one vector, and a tile is a run of it with a halo at each end.

#include <algorithm>
#include <cstddef>

#include <tare/memory/tile_pipeline.cuh>
#include <tare/workload.cuh>
#include <tare/workloads/transfer/cyclic_place.cuh>
#include <tare/workloads/transfer/stencil.cuh>

namespace tare::workloads::detail {

namespace slab_tuning {
inline constexpr int threads = 256;
inline constexpr unsigned depth = 2;
/// With eight cells a thread, the work round the taps takes a tenth more time in 3D.
inline constexpr int tile_length = 12 * threads;
/// Short-lived blocks keep the addresses in flight close together.
inline constexpr unsigned tiles_per_block = 2;
inline constexpr unsigned resident_blocks = 4;
/// One load from each thread brings a halo.
inline constexpr unsigned longest_halo = threads;
}  // namespace slab_tuning

struct slab_plan {
  std::size_t cells;
  int cols;
  int slab;
  int halo;
  unsigned tiles;  ///< for each block
};

template <staging Staging, stencil Stencil>
__global__ void __launch_bounds__(slab_tuning::threads, slab_tuning::resident_blocks)
    slab_kernel(slab_plan plan, const float* __restrict__ in, float* __restrict__ out) {
  using namespace slab_tuning;
  constexpr int reach = Stencil::reach;
  __shared__ float slots[depth][threads + tile_length + threads];
  const int thread = static_cast<int>(threadIdx.x);
  const std::size_t first = std::size_t{blockIdx.x} * plan.tiles * tile_length;
  // The cells from this thread's first to the grid's end, up to more than a block needs.
  const int left = static_cast<int>(min(plan.cells - first, std::size_t{1} << 30U)) - thread;
  cyclic_place<unsigned> in_row(first + thread, threads, plan.cols);
  cyclic_place<unsigned> in_plane(first + thread, threads, plan.slab);
  in += first + thread;
  out += first + thread;

  for_each_tile<Staging, depth>(
      plan.tiles,
      [&](unsigned tile, unsigned slot) {
        const int start = static_cast<int>(tile) * tile_length;
        const bool halo_before = first + start > 0 && thread + plan.halo >= threads;
#pragma unroll
        for (int at = -threads; at <= tile_length; at += threads) {
          const bool wanted = at < 0 ? halo_before : at < tile_length || thread < plan.halo;
          stage_or_zero<Staging>(&slots[slot][threads + thread + at], in + start + at,
                                 wanted && at < left - start);
        }
      },
      [&](unsigned tile, unsigned slot) {
        const int start = static_cast<int>(tile) * tile_length;
        const bool in_first_slab = first + start == 0 && thread < plan.slab;
#pragma unroll
        for (int at = 0; at < tile_length; at += threads, in_row.advance(), in_plane.advance()) {
          const float* cell = &slots[slot][threads + thread + at];
          float sum = 0;
#pragma unroll
          for (int plane = -reach; plane <= reach; ++plane) {
            sum = add_taps<Stencil>(sum, plane, cell + plane * plan.slab, plan.cols);
          }
          const bool inner = (at > 0 || !in_first_slab) && at < left - start - plan.slab &&
                             in_row.clear_by(1) && (reach == 0 || in_plane.clear_by(plan.cols));
          if (at < left - start) (out + start)[at] = inner ? sum : 0;
        }
      });
}

template <stencil Stencil, staging Staging>
void launch_slabs(staged_launch<Staging> launch, const grid_extents& grid, const float* in,
                  float* out) {
  using namespace slab_tuning;
  const std::size_t tiles = ceil_div(grid.cells(), tile_length);
  const unsigned wave = resident_blocks * launch.device().multiprocessors;
  const auto each = std::clamp<std::size_t>(tiles / wave, 1, tiles_per_block);
  const slab_plan plan{.cells = grid.cells(),
                       .cols = static_cast<int>(grid.cols),
                       .slab = static_cast<int>(grid.slab<Stencil>()),
                       .halo = static_cast<int>(grid.farthest_tap<Stencil>()),
                       .tiles = static_cast<unsigned>(each)};
  slab_kernel<Staging, Stencil>
      <<<blocks_for(tiles, each), threads, 0, launch.stream()>>>(plan, in, out);
}

}  // namespace tare::workloads::detail
