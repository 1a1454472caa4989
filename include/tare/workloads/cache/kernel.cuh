#pragma once

// The one kernel behind every bandwidth figure of the cache study.

#include <cuda_runtime.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>

#include <tare/workloads/cache/pattern.hpp>
#include <tare/workloads/cache/tuning.hpp>

namespace tare::workloads::caches {

enum class access_kind { read, read_write };

enum class load_path {
  l1,       ///< cached in L1 and L2
  l2,       ///< bypasses L1
  texture,  ///< a texture object over linear memory
};

template <class T>
concept int_vector = std::same_as<T, int> || std::same_as<T, int2> || std::same_as<T, int4>;

template <int_vector T>
inline constexpr std::size_t words_in = sizeof(T) / sizeof(std::uint32_t);

template <int_vector T>
struct kernel_arguments {
  pattern where;
  T* data = nullptr;
  cudaTextureObject_t texture = 0;
  std::uint32_t* checksums = nullptr;  ///< one for each block
  unsigned zero = 0;                   ///< which the compiler cannot know
};

namespace detail {

// The blocks that fill a multiprocessor, so that no kernel has too many registers for a full wave.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || __CUDA_ARCH__ == 1030
inline constexpr int resident_blocks = 2048 / block_threads;
#elif __CUDA_ARCH__ == 750
inline constexpr int resident_blocks = 1024 / block_threads;
#else
inline constexpr int resident_blocks = 1536 / block_threads;
#endif

template <int_vector T>
__device__ std::uint32_t word_sum(T value) {
  std::uint32_t words[words_in<T>];
  memcpy(words, &value, sizeof value);
  std::uint32_t sum = 0;
  for (const std::uint32_t word : words) sum += word;
  return sum;
}

/// Loads `Count` elements that are `pitch` apart, and moves `address` past them. Returns their sum.
template <unsigned Count, access_kind Access, load_path Path, int_vector T>
__device__ std::uint32_t visit(const kernel_arguments<T>& given, T*& address, std::size_t pitch) {
  const auto texel = static_cast<int>(address - given.data);
  std::uint32_t sum = 0;
#pragma unroll
  for (unsigned at = 0; at < Count; ++at, address += pitch) {
    T value;
    if constexpr (Path == load_path::texture) {
      value = tex1Dfetch<T>(given.texture, texel + static_cast<int>(at * pitch));
    } else {
      value = Path == load_path::l1 ? __ldca(address) : __ldcg(address);
    }
    if constexpr (Access == access_kind::read_write) {
      __stwb(address + given.where.copy_offset(), value);
    }
    sum += word_sum(value);
  }
  return sum;
}

/// One thread's rounds. A `Step` of 0 is read from the pattern.
template <unsigned Step, access_kind Access, load_path Path, int_vector T>
__device__ std::uint32_t run_rounds(const kernel_arguments<T>& given, T* first, std::size_t pitch) {
  const auto step = static_cast<unsigned>(given.where.step);
  std::uint32_t sum = 0;
#pragma unroll(Step > 0 ? 2 * tuning::unrolled_bytes / sizeof(T) / Step : 1)
  for (auto left = static_cast<unsigned>(given.where.rounds); left > 0; --left) {
    T* address = first;
    if constexpr (Step > 0) {
      sum += visit<Step, Access, Path>(given, address, pitch);
    } else {
      // In groups, each of which has its loads in flight together.
#pragma unroll 1
      for (unsigned eights = step / 8; eights > 0; --eights) {
        sum += visit<8, Access, Path>(given, address, pitch);
      }
      if ((step & 4U) != 0) sum += visit<4, Access, Path>(given, address, pitch);
      if ((step & 2U) != 0) sum += visit<2, Access, Path>(given, address, pitch);
      if ((step & 1U) != 0) sum += visit<1, Access, Path>(given, address, pitch);
    }
    // Adding zero keeps the compiler from merging the loads of two rounds. Past L1 a round also
    // waits for the last: loads of one line that are in flight together hold each other up.
    const unsigned nothing = Path == load_path::l2 ? given.zero & sum : given.zero;
    first = reinterpret_cast<T*>(reinterpret_cast<std::byte*>(first) + nothing);
    asm("" : "+l"(first));  // or the sum is turned into a slow multiplication
  }
  return sum;
}

/// L1 serves a warp's `int` every cycle, which leaves three instructions for each load. So a short
/// round gets a loop of its own, in which every offset is a constant.
template <unsigned Step, access_kind Access, load_path Path, int_vector T>
__device__ std::uint32_t run_fitting_loop(const kernel_arguments<T>& given, T* first) {
  if constexpr (Step * sizeof(T) <= tuning::unrolled_bytes) {
    if (given.where.step != Step) return run_fitting_loop<Step + 1, Access, Path>(given, first);
    return run_rounds<Step, Access, Path>(given, first, block_threads);
  } else {
    return run_rounds<0, Access, Path>(given, first, block_threads);
  }
}

}  // namespace detail

template <int_vector T, access_kind Access, load_path Path>
__global__ void __launch_bounds__(block_threads, detail::resident_blocks)
    stream_loads(kernel_arguments<T> given) {
  const std::size_t stride = given.where.stride;
  T* const first = given.data + given.where.first_slot(blockIdx.x, threadIdx.x) * stride;
  const std::uint32_t own =
      stride == 1 ? detail::run_fitting_loop<1, Access, Path>(given, first)
                  : detail::run_rounds<0, Access, Path>(given, first, block_threads * stride);
  const std::uint32_t sum = cub::BlockReduce<std::uint32_t, block_threads>().Sum(own);
  if (threadIdx.x == 0) given.checksums[blockIdx.x] = sum;
}

}  // namespace tare::workloads::caches
