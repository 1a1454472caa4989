#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace tare::detail {

/// Words in mapped host memory, through which the host and the service kernels talk.
struct mailbox {
  std::uint32_t open_ticket;     ///< host: gates up to this ticket may pass
  std::uint32_t expired_ticket;  ///< device: the last gate that gave up waiting
  double sm_clock_hz;            ///< device
};

/// The launches that a measurement needs besides the workload's. They are handed in, so that the
/// rest of the measuring code compiles with the host compiler.
struct service_kernels {
  /// Holds the stream until `ticket` is open, or for `limit` seconds.
  void (*gate)(cudaStream_t, volatile mailbox*, std::uint32_t ticket, double limit);
  /// Marks the end of a sample in the activity records.
  void (*mark)(cudaStream_t);
  void (*empty)(cudaStream_t);
  void (*measure_clock)(cudaStream_t, volatile mailbox*);
  void (*read)(cudaStream_t, const std::byte* data, std::size_t bytes);
  void (*copy)(cudaStream_t, std::byte* to, const std::byte* from, std::size_t bytes);
  void (*fill)(cudaStream_t, std::byte* to, unsigned char value, std::size_t bytes);
};

/// Parts of the gate's and the mark's kernel names, by which their records are known.
inline constexpr const char* gate_kernel_name = "tare_sample_gate";
inline constexpr const char* mark_kernel_name = "tare_sample_mark";

}  // namespace tare::detail
