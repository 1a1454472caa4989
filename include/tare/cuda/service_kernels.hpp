#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include <tare/cuda/byte_range.hpp>
#include <tare/cuda/error_limit.hpp>

namespace tare::detail {

/// Ranges that one launch works on, and the blocks that each of them gets.
struct range_table {
  static constexpr unsigned most_ranges = 16;
  static constexpr std::size_t bytes_per_block = 16384;  ///< in one turn; a block may take many

  byte_range ranges[most_ranges];
  unsigned first_block[most_ranges + 1];  ///< of each range, and then one past the last block
  unsigned count;
};

/// The most blocks that sum one range or compare one buffer. So many fill any device.
inline constexpr unsigned most_reading_blocks = 1024;

/// Cycles of a multiprocessor, and the wall time that they took.
struct clock_count {
  std::uint64_t cycles;
  std::uint64_t nanoseconds;

  [[nodiscard]] double hertz() const {
    return 1e9 * static_cast<double>(cycles) / static_cast<double>(nanoseconds);
  }
};

/// In device memory: the clocks as the last gate left them, and the sum over samples so far.
struct clock_stamps {
  clock_count at_gate;
  std::uint32_t multiprocessor;  ///< the gate's, plus 1; 0 once a mark has used the stamp
  clock_count in_samples;
};

/// Mapped host memory, through which the host and the service kernels talk.
struct mailbox {
  std::uint32_t open_ticket;     ///< host: gates up to this ticket may pass
  std::uint32_t expired_ticket;  ///< device: the last gate that gave up waiting
  clock_count idle;              ///< device: over a moment in which nothing else ran
  clock_count in_samples;        ///< device: from gate to mark, since the reading before
  /// Device: each block's part of a fingerprint, or the bits of its worst error.
  std::uint64_t of_block[range_table::most_ranges * most_reading_blocks];
};

/// The launches that a measurement needs besides the workload's. They are handed in, so that the
/// rest of the measuring code compiles with the host compiler.
struct service_kernels {
  /// Holds the stream until `ticket` is open, or for `limit` seconds, and then stamps the clocks.
  void (*gate)(cudaStream_t, mailbox*, clock_stamps*, std::uint32_t ticket, double limit);
  /// Ends a sample, in the activity records and in the stamps.
  void (*mark)(cudaStream_t, clock_stamps*, int multiprocessors);
  void (*empty)(cudaStream_t);
  void (*spin)(cudaStream_t, long long cycles);
  /// Fills in the mailbox's two counts of the clock.
  void (*read_clocks)(cudaStream_t, mailbox*, clock_stamps*);
  void (*read)(cudaStream_t, const range_table&);
  void (*write)(cudaStream_t, const range_table&);
  void (*fingerprint)(cudaStream_t, const range_table&, mailbox*);
  void (*compare)(cudaStream_t, const real_comparison&, unsigned blocks, mailbox*);
};

/// Parts of the gate's and the mark's kernel names, by which their records are known.
inline constexpr const char* gate_kernel_name = "tare_sample_gate";
inline constexpr const char* mark_kernel_name = "tare_sample_mark";

}  // namespace tare::detail
