#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <tare/cuda/check.hpp>
#include <tare/cuda/launch.hpp>
#include <tare/cuda/service_kernels.hpp>

namespace tare {

/// The device's wall clock, in nanoseconds.
__device__ inline std::uint64_t device_nanoseconds() {
  std::uint64_t time = 0;  // NOLINT(misc-const-correctness): the instruction writes it
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

namespace detail {

// Kernels in a header must be templates; `Instance` is there for that alone.

template <int Instance = 0>
__global__ void tare_sample_gate(volatile mailbox* box, std::uint32_t ticket, std::uint64_t limit) {
  const std::uint64_t start = device_nanoseconds();
  while (static_cast<std::int32_t>(box->open_ticket - ticket) < 0) {
    if (device_nanoseconds() - start > limit) {
      box->expired_ticket = ticket;
      return;
    }
  }
}

template <int Instance = 0>
__global__ void tare_sample_mark() {}

template <int Instance = 0>
__global__ void tare_empty() {}

/// Counts cycles between two ticks of the wall clock, which on some cards are 1 µs apart.
template <int Instance = 0>
__global__ void tare_measure_clock(volatile mailbox* box) {
  const auto first_tick_after = [](std::uint64_t time) {
    std::uint64_t now = time;
    while (now <= time) now = device_nanoseconds();
    return now;
  };
  const std::uint64_t start = first_tick_after(device_nanoseconds());
  const auto start_cycle = clock64();
  const std::uint64_t end = first_tick_after(start + 30'000);
  const auto cycles = static_cast<double>(clock64() - start_cycle);
  box->sm_clock_hz = 1e9 * cycles / static_cast<double>(end - start);
}

inline constexpr unsigned sweep_threads = 256;
inline constexpr unsigned sweep_words = 4;  // in flight for each thread

/// Calls `word` with each 16-byte index that falls to this thread, and `byte` for the tail.
template <std::invocable<std::size_t> Word, std::invocable<std::size_t> Byte>
__device__ void sweep(std::size_t bytes, const Word& word, const Byte& byte) {
  const std::size_t words = bytes / sizeof(uint4);
  const std::size_t first = std::size_t{blockIdx.x} * sweep_threads * sweep_words + threadIdx.x;
  if (first + std::size_t{sweep_words - 1} * sweep_threads < words) {
#pragma unroll
    for (std::size_t step = 0; step < sweep_words; ++step) word(first + step * sweep_threads);
  } else {
    for (std::size_t index = first; index < words; index += sweep_threads) word(index);
  }
  if (first < bytes % sizeof(uint4)) byte(words * sizeof(uint4) + first);
}

inline unsigned sweep_blocks(std::size_t bytes) {
  return std::max(1U, blocks_for(bytes, sizeof(uint4) * sweep_threads * sweep_words));
}

/// `sink` is null, but the compiler cannot know it, and so keeps the loads.
template <int Instance = 0>
__global__ void tare_read(const std::byte* data, std::size_t bytes, unsigned* sink) {
  unsigned seen = 0;
  const auto word = [&](std::size_t index) {
    const uint4 value = __ldcg(reinterpret_cast<const uint4*>(data) + index);
    seen ^= value.x ^ value.y ^ value.z ^ value.w;
  };
  sweep(bytes, word, [](std::size_t) {});
  if (seen == 1 && sink != nullptr) *sink = seen;
}

template <int Instance = 0>
__global__ void tare_copy(std::byte* __restrict__ to, const std::byte* __restrict__ from,
                          std::size_t bytes) {
  const auto word = [&](std::size_t index) {
    reinterpret_cast<uint4*>(to)[index] = __ldg(reinterpret_cast<const uint4*>(from) + index);
  };
  sweep(bytes, word, [&](std::size_t index) { to[index] = from[index]; });
}

template <int Instance = 0>
__global__ void tare_fill(std::byte* to, unsigned char value, std::size_t bytes) {
  const unsigned four = value * 0x01010101U;
  const auto word = [&](std::size_t index) {
    reinterpret_cast<uint4*>(to)[index] = {four, four, four, four};
  };
  sweep(bytes, word, [&](std::size_t index) { to[index] = std::byte{value}; });
}

/// A template, so that only a file that measures or registers something compiles the kernels.
template <int Instance = 0>
const service_kernels& real_service_kernels() {
  static const service_kernels kernels{
      .gate =
          [](cudaStream_t stream, volatile mailbox* box, std::uint32_t ticket, double limit) {
            const auto nanoseconds = static_cast<std::uint64_t>(limit * 1e9);
            tare_sample_gate<Instance><<<1, 1, 0, stream>>>(box, ticket, nanoseconds);
          },
      .mark = [](cudaStream_t stream) { tare_sample_mark<Instance><<<1, 1, 0, stream>>>(); },
      .empty = [](cudaStream_t stream) { tare_empty<Instance><<<1, 1, 0, stream>>>(); },
      .measure_clock =
          [](cudaStream_t stream, volatile mailbox* box) {
            tare_measure_clock<Instance><<<1, 1, 0, stream>>>(box);
          },
      .read =
          [](cudaStream_t stream, const std::byte* data, std::size_t bytes) {
            tare_read<Instance>
                <<<sweep_blocks(bytes), sweep_threads, 0, stream>>>(data, bytes, nullptr);
          },
      .copy =
          [](cudaStream_t stream, std::byte* to, const std::byte* from, std::size_t bytes) {
            tare_copy<Instance><<<sweep_blocks(bytes), sweep_threads, 0, stream>>>(to, from, bytes);
          },
      .fill =
          [](cudaStream_t stream, std::byte* to, unsigned char value, std::size_t bytes) {
            tare_fill<Instance>
                <<<sweep_blocks(bytes), sweep_threads, 0, stream>>>(to, value, bytes);
          },
  };
  return kernels;
}

}  // namespace detail
}  // namespace tare
