#pragma once

// A stateless pseudo-random permutation of each window of a vector.

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>

namespace tare::workloads::detail {

/// Permutes the places in a window of `length` elements, at one cost for every length. `start` is
/// the low word of the window's first index. The answer does not depend on the width of `Place`.
template <std::unsigned_integral Place>
__host__ __device__ Place shuffled_place(Place place, Place length, std::uint32_t start) {
  constexpr std::uint32_t golden = 0x9e3779b1U;
  const auto key = static_cast<std::uint32_t>(std::uint64_t{start} * golden >> 32U);
  const auto bits = static_cast<unsigned>(::cuda::std::bit_width(length / 2));
  const Place mask = (Place{1} << bits) - 1;
  // Permutes the places up to the mask, which are more than half, and leaves the others.
  const auto scrambled = [&](Place at, Place odd) {
    const Place mixed = (at * odd + key) & mask;
    return at > mask ? at : mixed ^ (mixed >> (bits / 2 + 1));
  };
  // Neighbours are dealt to the two halves of the window, which is then scrambled from each end.
  const Place dealt = place / 2 + place % 2 * (length - length / 2);
  return scrambled(length - 1 - scrambled(dealt, golden), 0x85ebca6bU);
}

/// The permutation of one window, on indices of the whole vector.
class window_shuffle {
 public:
  /// The window that holds `index`, when `n` elements are cut into runs of `window`.
  window_shuffle(std::size_t index, std::size_t window, std::size_t n)
      : first_(index - index % window), length_(n - first_ < window ? n - first_ : window) {}

  [[nodiscard]] __host__ __device__ std::size_t operator()(std::size_t index) const {
    return first_ + shuffled_place(index - first_, length_, static_cast<std::uint32_t>(first_));
  }

 private:
  std::size_t first_;
  std::size_t length_;
};

}  // namespace tare::workloads::detail
