#pragma once

// A stateless pseudo-random permutation of each window of a vector.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>

#include <tare/cuda/random.hpp>

namespace tare::workloads::detail {

/// The permutation of one window.
class window_shuffle {
 public:
  /// The window that holds `index`, when `n` elements are cut into runs of `window`.
  __host__ __device__ window_shuffle(std::size_t index, std::size_t window, std::size_t n)
      : first_(index - index % window),
        length_(n - first_ < window ? n - first_ : window),
        key_(random_bits(0, first_)) {
    const auto bits = static_cast<unsigned>(::cuda::std::bit_width(length_ - 1));
    mask_ = (std::uint64_t{1} << bits) - 1;
    half_ = bits / 2 + 1;
  }

  /// Whether an index, not before the window, is in it.
  [[nodiscard]] __host__ __device__ bool reaches(std::size_t index) const {
    return index - first_ < length_;
  }

  /// Each line of the loop permutes the numbers up to the mask. Going round until the result is in
  /// the window ("cycle walking") makes that a permutation of the window.
  [[nodiscard]] __host__ __device__ std::size_t operator()(std::size_t index) const {
    std::uint64_t place = index - first_;
    do {
      place = (place * 0x9e3779b1U + key_) & mask_;
      place ^= place >> half_;
      place = (place * 0x85ebca6bU) & mask_;
      place ^= place >> half_;
    } while (place >= length_);
    return first_ + place;
  }

 private:
  std::size_t first_;
  std::size_t length_;
  std::uint64_t key_;
  std::uint64_t mask_ = 0;
  unsigned half_ = 0;
};

}  // namespace tare::workloads::detail
