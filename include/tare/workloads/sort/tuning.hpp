#pragma once

// The sort's tuning numbers, from an H200.

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>

namespace tare::detail::sort::tuning {

/// What a thread keeps in registers: 32 floats, or fewer of anything wider. More would save
/// exchanges between threads, but not fit the 64 registers that leave 32 warps to an SM.
inline constexpr unsigned strip_bytes = 128;

/// Rows within a warp take the shortest of these strips that holds them, which leaves less padding.
/// Each is a kernel to compile.
inline constexpr std::array strip_choices{80U, 96U, 112U, strip_bytes};

/// The block for short rows. Small blocks drift apart, so that some load while others sort.
inline constexpr unsigned fewest_threads = 128;

/// The block for long rows. Doubling it saves two passes over global memory, but an SM with a
/// single block idles while that block loads.
inline constexpr unsigned most_threads = 512;
inline constexpr unsigned blocks_per_sm = 2;

/// A pass over global memory reads runs of 1 KiB or more, with 32 warps to an SM.
inline constexpr unsigned global_threads = 256;
inline constexpr unsigned global_blocks_per_sm = 4;

/// Runs of 2^8 slots or more go through shared memory for their top stages. The round trip costs
/// about as much as two stages of shuffles.
inline constexpr unsigned fewest_shared_bits = 8;

/// Of every three exchanges, this many find the larger item with multiply-adds. Comparisons and
/// choices share a pipe that takes every second cycle, and this share loads both pipes alike.
__host__ __device__ constexpr unsigned sums_in_three(std::size_t item_bytes) {
  return item_bytes == 4 ? 2 : 3;
}

}  // namespace tare::detail::sort::tuning
