#pragma once

// Runs device code on the host, a block at a time, so that its index logic is tested without a
// GPU. Each thread is a coroutine, and a warp runs as far ahead of the next as barriers let it.
// Every thread of a warp must reach the same shuffles and barriers.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>

namespace tare::test {

void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel);
std::uint64_t shuffle_xor(std::uint64_t value, int lane_mask);

}  // namespace tare::test

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
inline dim3 threadIdx, blockIdx, blockDim, gridDim;
void __syncwarp();
void __syncthreads();

template <std::unsigned_integral T>
T __shfl_xor_sync(unsigned /*lanes*/, T value, int lane_mask) {
  return static_cast<T>(tare::test::shuffle_xor(value, lane_mask));
}
inline unsigned __shfl_sync(unsigned lanes, unsigned value, int lane) {
  return __shfl_xor_sync(lanes, value, static_cast<int>(threadIdx.x % 32) ^ lane);
}
inline int __clz(int value) { return std::countl_zero(static_cast<unsigned>(value)); }

#define _CUDA_PIPELINE_PRIMITIVES_H_  // these stand for that header
inline void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(std::size_t /*pending*/) {}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

using std::min;  // NOLINT(misc-unused-using-decls)
