#pragma once

// Stretches of memory that checking writes and fingerprints, and how the CPU does both. The device
// does them in service_kernels.cuh.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <tare/support/host_memory.hpp>

namespace tare::detail {

/// Some bytes, and what they are to be written with or compared with.
struct byte_range {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  std::uint64_t pattern = 0;        ///< repeats at every address that is a multiple of 8
  const std::byte* from = nullptr;  ///< written in place of the pattern; both are aligned to 16

  /// The byte of the pattern that belongs at an offset.
  [[nodiscard]] __host__ __device__ std::byte pattern_at(std::size_t offset) const {
    return static_cast<std::byte>(pattern >>
                                  (reinterpret_cast<std::uintptr_t>(data + offset) % 8 * 8));
  }

  /// The bits in which the byte at an offset differs from the pattern.
  [[nodiscard]] __host__ __device__ std::uint32_t difference_at(std::size_t offset) const {
    return static_cast<std::uint32_t>(data[offset]) ^
           static_cast<std::uint32_t>(pattern_at(offset));
  }

  /// The number of bytes before the first address that is a multiple of 16.
  [[nodiscard]] __host__ __device__ std::size_t head() const {
    const std::size_t gap = (16 - reinterpret_cast<std::uintptr_t>(data) % 16) % 16;
    return gap < bytes ? gap : bytes;
  }
};

/// A range's fingerprint is the sum of these over its parts, where `bits` is what differs from the
/// pattern. So it is 0 for a range that holds its pattern. A change to one 32-bit word always
/// shows, and any other with a chance of about 2^-31 against.
__host__ __device__ inline std::uint64_t fingerprint_term(std::uint32_t bits, std::size_t offset) {
  const std::uint32_t weight = static_cast<std::uint32_t>(offset + (offset >> 32U)) * 0x9e3779b1U;
  return std::uint64_t{bits} * ((weight ^ (weight >> 15U)) | 1U);
}

inline void write_on_host(const byte_range& range) {
  if (range.from != nullptr) return copy_bytes(range.data, range.from, range.bytes);
  parallel_for(range.bytes, bytes_per_thread, [&](std::size_t first, std::size_t last) {
    std::size_t done = std::min(sizeof range.pattern, last - first);
    for (std::size_t at = first; at < first + done; ++at) range.data[at] = range.pattern_at(at);
    for (; done < last - first; done *= 2) {
      std::memcpy(range.data + first + done, range.data + first,
                  std::min(done, last - first - done));
    }
  });
}

inline std::uint64_t fingerprint_on_host(const byte_range& range) {
  const std::size_t head = range.head();
  const std::size_t words = (range.bytes - head) / sizeof range.pattern;
  std::atomic<std::uint64_t> total = 0;
  parallel_for(words, bytes_per_thread / sizeof range.pattern,
               [&](std::size_t at, std::size_t last) {
                 std::uint64_t sum = 0;
                 for (; at < last; ++at) {
                   const std::size_t offset = head + at * sizeof range.pattern;
                   std::uint64_t bits = 0;
                   std::memcpy(&bits, range.data + offset, sizeof bits);
                   if (bits == range.pattern) continue;
                   bits ^= range.pattern;
                   sum += fingerprint_term(static_cast<std::uint32_t>(bits), offset) +
                          fingerprint_term(static_cast<std::uint32_t>(bits >> 32U), offset + 4);
                 }
                 total += sum;
               });
  const auto add_bytes = [&](std::size_t at, std::size_t last) {
    for (; at < last; ++at) {
      total += fingerprint_term(range.difference_at(at), at);
    }
  };
  add_bytes(0, head);
  add_bytes(head + words * sizeof range.pattern, range.bytes);
  return total;
}

}  // namespace tare::detail
