#pragma once

// Counter-based random numbers: a value depends on its seed and index alone, so it is the same on
// the host and on the device, in any order and on any number of threads.

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstdint>
#include <limits>

namespace tare {

/// SplitMix64 (Steele, Lea and Flood), read at any position.
__host__ __device__ constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed * 0xd1342543de82ef95U + (index + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Uniform in [-1, 1). No step rounds.
template <std::floating_point T>
  requires(std::numeric_limits<T>::digits < 64)
__host__ __device__ constexpr T random_real(std::uint64_t seed, std::uint64_t index) {
  constexpr unsigned digits = std::numeric_limits<T>::digits;
  constexpr T step = T{2} / static_cast<T>(std::uint64_t{1} << digits);
  const auto steps = static_cast<std::int64_t>(random_bits(seed, index) >> (64 - digits));
  return static_cast<T>(steps) * step - T{1};
}

}  // namespace tare
