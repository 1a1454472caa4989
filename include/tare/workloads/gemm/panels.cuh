#pragma once

// The panels of A and B in shared memory, and how they get there.
//
// They are staged one float at a time. That costs a few percent, works at any alignment, and lets
// `cp.async` rearrange what it copies. A is transposed, so that one 16-byte read gives a thread
// four rows. B's columns are interleaved, so that one read gives it four columns while neighbouring
// threads still hold neighbouring elements of C.

#include <cuda_runtime.h>

#include <cstddef>

#include <tare/memory/tile_pipeline.cuh>
#include <tare/workloads/gemm/plan.hpp>

namespace tare::workloads::detail {

/// One step's operands.
template <tile_shape Shape>
struct alignas(float4) gemm_panels {
  float a[Shape::step][Shape::rows + 4];  // padded: a warp's 8 terms of 4 rows fall in 32 banks
  float b[Shape::step][Shape::columns];
};

/// The column of a tile that lies at a place in `gemm_panels::b`. Within each run of 32 places,
/// four that are adjacent hold columns that are 8 apart; narrower tiles have shorter runs.
template <tile_shape Shape>
__device__ constexpr unsigned column_at(unsigned place) {
  constexpr unsigned apart = Shape::threads_across < 8 ? Shape::threads_across : 8;
  constexpr unsigned run = 4 * apart;
  return place / run * run + place % run / 4 + place % 4 * apart;
}

/// One thread's share in staging a block's panels. What lies outside the matrices becomes zero.
template <tile_shape Shape>
class panel_loader {
 public:
  /// `tile` is the block's part of the product, and `a` and `b` point at its first terms.
  __device__ panel_loader(gemm_extents size, gemm_extents tile, const float* a, const float* b)
      : a_(a + a_row_ * size.inner + a_term_),
        b_(b + b_term_ * size.columns + b_column_),
        a_pitch_(size.inner),
        b_pitch_(size.columns),
        rows_(tile.rows),
        columns_(tile.columns),
        terms_(tile.inner) {}

  template <staging Staging>
  __device__ void stage_next(gemm_panels<Shape>& to) {
    // Without a test on each load, plain loads are 7% faster.
    if (rows_ == Shape::rows && columns_ == Shape::columns && terms_ >= Shape::step) {
      stage_terms<Staging, true>(to);
    } else {
      stage_terms<Staging, false>(to);
    }
    a_ += Shape::step;
    b_ += Shape::step * b_pitch_;
    terms_ -= Shape::step;
  }

 private:
  static constexpr unsigned sector = 8;  // floats

  template <staging Staging, bool Whole>
  __device__ void stage_terms(gemm_panels<Shape>& to) const {
    // Compares an offset, which is a constant, with what is left from this thread's first index.
    const auto within = [](unsigned first, unsigned offset, unsigned count) {
      return Whole || static_cast<int>(offset) < static_cast<int>(count - first);
    };
#pragma unroll
    for (unsigned i = 0; i < Shape::rows; i += Shape::threads / sector) {
#pragma unroll
      for (unsigned k = 0; k < Shape::step; k += sector) {
        stage_or_zero<Staging>(&to.a[a_term_ + k][a_row_ + i], a_ + i * a_pitch_ + k,
                               within(a_row_, i, rows_) && within(a_term_, k, terms_));
      }
    }
#pragma unroll
    for (unsigned k = 0; k < Shape::step; k += Shape::threads / Shape::columns) {
      stage_or_zero<Staging>(&to.b[b_term_ + k][b_place_], b_ + k * b_pitch_,
                             within(b_column_, 0, columns_) && within(b_term_, k, terms_));
    }
  }

  // The first elements that this thread copies.
  unsigned a_row_ = threadIdx.x / sector;
  unsigned a_term_ = threadIdx.x % sector;
  unsigned b_place_ = threadIdx.x % Shape::columns;
  unsigned b_column_ = column_at<Shape>(b_place_);
  unsigned b_term_ = threadIdx.x / Shape::columns;
  const float* a_;
  const float* b_;
  std::size_t a_pitch_;
  std::size_t b_pitch_;
  // What is left of the tile.
  unsigned rows_;
  unsigned columns_;
  unsigned terms_;
};

}  // namespace tare::workloads::detail
