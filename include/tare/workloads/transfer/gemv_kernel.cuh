#pragma once

// A team of threads walks along a few rows of the matrix, and then adds up its lanes' sums.

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>

#include <tare/memory/tile_pipeline.cuh>
#include <tare/workload.cuh>
#include <tare/workloads/transfer/terms.hpp>

namespace tare::workloads::detail {

namespace gemv_tuning {
/// Small blocks drift apart, so that under plain loads some load while others wait.
inline constexpr unsigned threads = 128;
/// A thread takes four floats from each of these rows for a tile, and reads x once for them all.
inline constexpr unsigned team_rows = 4;
/// A third slot gains nothing, and costs resident blocks.
inline constexpr unsigned depth = 2;
/// With fewer blocks than this a large GPU would idle, so long rows are cut into segments.
inline constexpr unsigned wanted_blocks = 1024;
/// A shorter segment would not pay for the second kernel, which adds up the segments.
inline constexpr unsigned shortest_segment = 8;
}  // namespace gemv_tuning

/// How a matrix is shared out. It depends on the extents alone.
struct gemv_plan {
  std::size_t rows = 0;
  std::size_t cols = 0;
  unsigned lanes = 0;     ///< the threads of a team: a power of two
  unsigned groups = 0;    ///< of rows; a block takes one segment of one group
  unsigned segments = 0;  ///< in a row
  unsigned tiles = 0;     ///< in a segment

  gemv_plan(std::size_t row_count, std::size_t col_count) : rows(row_count), cols(col_count) {
    using namespace gemv_tuning;
    // A row that no team matches gets a narrower one, which leaves few lanes idle at its end. Teams
    // of under eight lanes read poorly, so a short row need only match to within an eighth.
    const std::size_t quads = ceil_div(cols, 4);
    const std::size_t whole = std::bit_ceil(quads);
    const bool matches = whole - quads <= (whole <= 16 ? whole / 8 : 0);
    lanes = std::min<std::size_t>(threads, matches ? whole : whole / 4);
    groups = blocks_for(rows, threads / lanes * team_rows);
    const std::size_t in_row = ceil_div(quads, lanes);
    const std::size_t cuts =
        std::min<std::size_t>(wanted_blocks / groups, in_row / shortest_segment);
    tiles = blocks_for(in_row, std::max<std::size_t>(cuts, 1));
    segments = blocks_for(in_row, tiles);
  }

  /// The floats of scratch memory that the segments' sums take.
  [[nodiscard]] std::size_t partial_sums() const { return segments > 1 ? rows * segments : 0; }
};

/// What one load moves: four floats where every row starts on 16 bytes, and otherwise one.
template <class T>
concept row_piece = std::same_as<T, float> || std::same_as<T, float4>;

__device__ inline float add_product(float sum, float a, float x) { return sum + a * x; }
__device__ inline float add_product(float sum, float4 a, float4 x) {
  return sum + a.x * x.x + a.y * x.y + a.z * x.z + a.w * x.w;
}

/// Gives the first lane of each team, a line of the block, the sums over all its lanes.
template <unsigned Count>
  requires(Count > 0)
__device__ void sum_over_team(float (&sums)[Count]) {
  for (int apart = min(static_cast<int>(blockDim.x), 32) / 2; apart > 0; apart /= 2) {
#pragma unroll
    for (float& sum : sums) sum += __shfl_xor_sync(~0U, sum, apart);
  }
  if (blockDim.x <= 32) return;

  __shared__ float warp_sums[gemv_tuning::threads / 32][Count];
  const unsigned warp = (threadIdx.y * blockDim.x + threadIdx.x) / 32;
#pragma unroll
  for (unsigned at = 0; at < Count; ++at) {
    if (threadIdx.x % 32 == 0) warp_sums[warp][at] = sums[at];
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned other = 1; threadIdx.x == 0 && other < blockDim.x / 32; ++other) {
#pragma unroll
    for (unsigned at = 0; at < Count; ++at) sums[at] += warp_sums[warp + other][at];
  }
}

/// `end - at`, from 0 up to more than any tile needs, so that the tests in a tile take 32 bits.
__device__ inline unsigned room_after(std::size_t at, std::size_t end) {
  return at < end ? static_cast<unsigned>(min(end - at, std::size_t{~0U})) : 0;
}

template <std::floating_point Real>
__host__ __device__ Real updated(Real y, Real product) {
  return factor * product + factor * y;
}

/// The block is `plan.lanes` wide and has a team in each line. Neighbouring teams take neighbouring
/// rows, so that a warp's loads stay together however short the rows are.
template <staging Staging, row_piece Piece>
__global__ void __launch_bounds__(gemv_tuning::threads, 1024 / gemv_tuning::threads)
    gemv_kernel(gemv_plan plan, const Piece* __restrict__ a, const Piece* __restrict__ x, float* y,
                float* partial) {
  using namespace gemv_tuning;
  constexpr unsigned pieces = std::same_as<Piece, float> ? 4 : 1;
  __shared__ Piece slots[depth][team_rows][pieces][threads];
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  const std::size_t width = plan.cols * pieces / 4;
  const std::size_t first_row = std::size_t{blockIdx.x} * blockDim.y * team_rows + threadIdx.y;
  const std::size_t first_column =
      std::size_t{blockIdx.y} * plan.tiles * pieces * blockDim.x + threadIdx.x;
  const auto row_of = [&](unsigned r) { return first_row + r * blockDim.y; };
  const auto column_of = [&](unsigned tile) {
    return first_column + std::size_t{tile} * (pieces * blockDim.x);
  };
  const unsigned rows_left = room_after(first_row, plan.rows);

  float before[team_rows];  // read first, so that the wait for it passes with that for the tiles
#pragma unroll
  for (unsigned r = 0; r < team_rows; ++r) {
    before[r] = threadIdx.x == 0 && r * blockDim.y < rows_left ? y[row_of(r)] : 0;
  }
  float sums[team_rows] = {};
  for_each_tile<Staging, depth>(
      plan.tiles,
      [&](unsigned tile, unsigned slot) {
        const unsigned columns_left = room_after(column_of(tile), width);
        const Piece* from = a + (first_row * width + column_of(tile));
#pragma unroll
        for (unsigned r = 0; r < team_rows; ++r, from += blockDim.y * width) {
          const unsigned left = r * blockDim.y < rows_left ? columns_left : 0;
#pragma unroll
          for (unsigned piece = 0; piece < pieces; ++piece) {
            const unsigned at = piece * blockDim.x;
            stage_or_zero<Staging>(&slots[slot][r][piece][thread], from + at, at < left);
          }
        }
      },
      [&](unsigned tile, unsigned slot) {
        const unsigned columns_left = room_after(column_of(tile), width);
#pragma unroll
        for (unsigned piece = 0; piece < pieces; ++piece) {
          const unsigned at = piece * blockDim.x;
          const Piece by = at < columns_left ? x[column_of(tile) + at] : Piece{};
#pragma unroll
          for (unsigned r = 0; r < team_rows; ++r) {
            sums[r] = add_product(sums[r], slots[slot][r][piece][thread], by);
          }
        }
      });

  sum_over_team(sums);
#pragma unroll
  for (unsigned r = 0; r < team_rows; ++r) {
    if (threadIdx.x != 0 || r * blockDim.y >= rows_left) return;
    if (plan.segments == 1) {
      y[row_of(r)] = updated(before[r], sums[r]);
    } else {
      partial[row_of(r) * plan.segments + blockIdx.y] = sums[r];
    }
  }
}

/// A block adds up the segments of a row, always in the same order.
static __global__ void gemv_segments_kernel(const float* partial, unsigned segments, float* y) {
  const float* row = partial + blockIdx.x * segments;
  float sum[1] = {};
  for (unsigned at = threadIdx.x; at < segments; at += blockDim.x) sum[0] += row[at];
  sum_over_team(sum);
  if (threadIdx.x == 0) y[blockIdx.x] = updated(y[blockIdx.x], sum[0]);
}

template <row_piece Piece, staging Staging>
void launch_gemv(staged_launch<Staging> launch, const gemv_plan& plan, const float* a,
                 const float* x, float* y, float* partial) {
  const dim3 grid(plan.groups, plan.segments);
  const dim3 block(plan.lanes, gemv_tuning::threads / plan.lanes);
  gemv_kernel<Staging><<<grid, block, 0, launch.stream()>>>(
      plan, reinterpret_cast<const Piece*>(a), reinterpret_cast<const Piece*>(x), y, partial);
  if (plan.segments == 1) return;
  gemv_segments_kernel<<<blocks_for(plan.rows, 1), gemv_tuning::threads, 0, launch.stream()>>>(
      partial, plan.segments, y);
}

}  // namespace tare::workloads::detail
