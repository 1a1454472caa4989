#pragma once

// The gemm kernel.
//
// A block owns a tile of C, which its threads keep in registers. It walks along the inner extent,
// stages a panel of A and one of B at each step, and adds their product to the tile.
//
// Panels are staged one float at a time. That costs under 2% of the instructions, works at any
// alignment, and lets `cp.async` rearrange what it copies: A is transposed, so that one 16-byte
// read of shared memory gives a thread four rows, and B's columns are interleaved, so that one read
// gives it four columns while neighbouring threads still write neighbouring elements of C.
//
// When C has too few tiles to fill the device, each sum is cut into slices. C is then scaled first,
// and the blocks add their parts atomically, so the last bits may differ from run to run.

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <tuple>

#include <tare/memory/tile_pipeline.cuh>
#include <tare/workloads/gemm/plan.hpp>

namespace tare::workloads::detail {

/// One step's operands in shared memory.
template <tile_shape Shape>
struct alignas(float4) gemm_panels {
  float a[Shape::step][Shape::rows + 4];  // padded: a warp's 8 terms of 4 rows fall in 32 banks
  float b[Shape::step][Shape::columns];
};

/// The column of a tile that lies at a place in `gemm_panels::b`. In each run of 32 places, four
/// that are adjacent hold columns that are 8 apart.
template <tile_shape Shape>
__device__ constexpr unsigned column_at(unsigned place) {
  constexpr unsigned apart = Shape::threads_across < 8 ? Shape::threads_across : 8;
  constexpr unsigned run = 4 * apart;
  return place / run * run + place % run / 4 + place % 4 * apart;
}

/// What is staged for the terms past the end of a sum.
static __device__ float missing_term = 0;

/// One thread's share in staging a block's panels: some rows of A, and one column of B. Past the
/// edge of C it takes the last row or column again, for sums that are never stored.
template <tile_shape Shape>
  requires(Shape::threads % Shape::columns == 0)
class panel_loader {
 public:
  /// `a` and `b` point at the block's first terms, and `tile` is the block's part of the product.
  __device__ panel_loader(gemm_extents size, gemm_extents tile, const float* a, const float* b)
      : b_(b + b_term_ * size.columns +
           min(column_at<Shape>(b_place_), unsigned(tile.columns) - 1)),
        b_pitch_(size.columns),
        terms_(tile.inner) {
#pragma unroll
    for (unsigned i = 0; i < a_rows; ++i) {
      a_[i] = a + min(a_row_ + i * a_rows_apart, unsigned(tile.rows) - 1) * size.inner + a_term_;
    }
  }

  template <staging Staging>
  __device__ void stage_next(gemm_panels<Shape>& to) {
    if (terms_ >= Shape::step) {
      stage_terms<Staging, true>(to);
    } else {
      stage_terms<Staging, false>(to);
    }
    for (const float*& row : a_) row += Shape::step;
    b_ += Shape::step * b_pitch_;
    terms_ -= Shape::step;
  }

 private:
  static constexpr unsigned sector = 8;  // floats
  static constexpr unsigned a_rows_apart = Shape::threads / sector;
  static constexpr unsigned a_rows = Shape::rows / a_rows_apart;

  template <staging Staging, bool Whole>
  __device__ void stage_terms(gemm_panels<Shape>& to) const {
    const auto copy = [&](float& place, unsigned term, const float* from) {
      stage<Staging>(&place, Whole || term < terms_ ? from : &missing_term);
    };
#pragma unroll
    for (unsigned i = 0; i < a_rows; ++i) {
#pragma unroll
      for (unsigned k = 0; k < Shape::step; k += sector) {
        copy(to.a[a_term_ + k][a_row_ + i * a_rows_apart], a_term_ + k, a_[i] + k);
      }
    }
#pragma unroll
    for (unsigned k = 0; k < Shape::step; k += Shape::threads / Shape::columns) {
      copy(to.b[b_term_ + k][b_place_], b_term_ + k, b_ + k * b_pitch_);
    }
  }

  unsigned a_row_ = threadIdx.x / sector;
  unsigned a_term_ = threadIdx.x % sector;
  unsigned b_place_ = threadIdx.x % Shape::columns;
  unsigned b_term_ = Shape::threads == Shape::columns ? 0 : threadIdx.x / Shape::columns;
  const float* a_[a_rows];
  const float* b_;
  std::size_t b_pitch_;
  unsigned terms_;
};

/// The elements of a tile that one thread sums: groups of 4 by 4 places, spread over the tile.
template <tile_shape Shape>
class thread_sums {
 public:
  __device__ void add_product(const gemm_panels<Shape>& panels) {
#pragma unroll Shape::unrolled
    for (unsigned k = 0; k < Shape::step; ++k) {
      float a[Shape::rows_each];
      float b[Shape::columns_each];
      read<Shape::threads_down>(a, &panels.a[k][4 * down_]);
      read<Shape::threads_across>(b, &panels.b[k][4 * across_]);
      // Down one column and up the next: each multiply-add reuses an operand of the one before,
      // which keeps the other two from meeting in one bank of the register file.
#pragma unroll
      for (unsigned j = 0; j < Shape::columns_each; ++j) {
#pragma unroll
        for (unsigned n = 0; n < Shape::rows_each; ++n) {
          const unsigned i = j % 2 == 0 ? n : Shape::rows_each - 1 - n;
          sums_[i][j] = fmaf(a[i], b[j], sums_[i][j]);
        }
      }
    }
  }

  /// Calls `visit(sum, element)` for each sum that lies within the `tile` at `c`.
  template <std::invocable<float&, float&> Visit>
  __device__ void for_each(float* c, std::size_t pitch, gemm_extents tile, const Visit& visit) {
    const unsigned left = column_at<Shape>(4 * across_);
#pragma unroll
    for (unsigned i = 0; i < Shape::rows_each; ++i) {
      const unsigned row = 4 * down_ + offset<Shape::threads_down>(i);
      const int columns = row < unsigned(tile.rows) ? int(tile.columns - left) : 0;
      float* const line = c + row * pitch + left;
#pragma unroll
      for (unsigned j = 0; j < Shape::columns_each; ++j) {
        const int column = column_at<Shape>(offset<Shape::threads_across>(j));
        if (column < columns) visit(sums_[i][j], line[column]);
      }
    }
  }

 private:
  /// How far a thread's `index`th place is from its first, along a side of `Threads` threads.
  template <unsigned Threads>
  __device__ static constexpr unsigned offset(unsigned index) {
    return index / 4 * 4 * Threads + index % 4;
  }

  template <unsigned Threads, unsigned Count>
  __device__ static void read(float (&values)[Count], const float* first) {
#pragma unroll
    for (unsigned i = 0; i < Count; i += 4) {
      const float4 four = *reinterpret_cast<const float4*>(first + offset<Threads>(i));
      values[i] = four.x, values[i + 1] = four.y, values[i + 2] = four.z, values[i + 3] = four.w;
    }
  }

  // Each four lanes cover 2 by 2 groups. Shared memory serves 16-byte reads twice as fast when
  // such neighbours share their addresses in pairs.
  unsigned down_ = threadIdx.x / (2 * Shape::threads_across) * 2 + threadIdx.x % 2;
  unsigned across_ = threadIdx.x / 2 % Shape::threads_across;
  float sums_[Shape::rows_each][Shape::columns_each] = {};
};

/// `blockIdx.x` is the tile, and `blockIdx.y` the slice of `slice` terms.
template <staging Staging, tile_shape Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::resident)
    gemm_kernel(gemm_extents size, unsigned slice, const float* __restrict__ a,
                const float* __restrict__ b, float* __restrict__ c) {
  constexpr unsigned depth = 2;
  __shared__ gemm_panels<Shape> slots[depth];

  const auto across = static_cast<unsigned>(ceil_div(size.columns, Shape::columns));
  const std::size_t top = std::size_t{blockIdx.x / across} * Shape::rows;
  const std::size_t left = std::size_t{blockIdx.x % across} * Shape::columns;
  const std::size_t start = std::size_t{blockIdx.y} * slice;
  const gemm_extents tile{min(size.rows - top, std::size_t{Shape::rows}),
                          min(size.columns - left, std::size_t{Shape::columns}),
                          min(size.inner - start, std::size_t{slice})};
  panel_loader<Shape> loader(size, tile, a + top * size.inner + start,
                             b + start * size.columns + left);
  c += top * size.columns + left;

  const bool sliced = gridDim.y > 1;
  thread_sums<Shape> sums;
  if (!sliced) sums.for_each(c, size.columns, tile, [](float& sum, float& old) { sum = old; });

  for_each_tile<Staging, depth>(
      static_cast<unsigned>(ceil_div(tile.inner, Shape::step)),
      [&](unsigned, unsigned slot) { loader.template stage_next<Staging>(slots[slot]); },
      [&](unsigned, unsigned slot) { sums.add_product(slots[slot]); });

  if (sliced) {
    sums.for_each(c, size.columns, tile,
                  [](float& sum, float& to) { atomicAdd(&to, gemm_scale * sum); });
  } else {
    sums.for_each(c, size.columns, tile, [](float& sum, float& to) { to = gemm_scale * sum; });
  }
}

template <std::floating_point T>
__global__ void gemm_scale_kernel(span<T> c) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < c.size()) c[index] *= gemm_scale;
}

template <staging Staging, tile_shape Shape>
void launch_gemm(cudaStream_t stream, gemm_extents size, std::size_t slice, const float* a,
                 const float* b, span<float> c) {
  const dim3 grid(blocks_for(gemm_tiles<Shape>(size), 1), blocks_for(size.inner, slice));
  if (grid.y > 1) gemm_scale_kernel<<<blocks_for(c.size(), 256), 256, 0, stream>>>(c);
  gemm_kernel<Staging, Shape>
      <<<grid, Shape::threads, 0, stream>>>(size, static_cast<unsigned>(slice), a, b, c.data());
}

/// Launches the product under the shape whose plan costs least.
template <staging Staging, tile_shape... Shapes>
void launch_cheapest(std::tuple<Shapes...> /*shapes*/, const launch& where, gemm_extents size,
                     const float* a, const float* b, span<float> c) {
  const std::array plans{plan_gemm<Shapes>(size, where.device().multiprocessors)...};
  const std::array launchers{&launch_gemm<Staging, Shapes>...};
  const auto best = std::ranges::min_element(plans, {}, &gemm_plan::cost);
  launchers[best - plans.begin()](where.stream(), size, best->slice, a, b, c);
}

}  // namespace tare::workloads::detail
