#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>

#include <tare/cuda/device.hpp>
#include <tare/cuda/launch.hpp>
#include <tare/cuda/owners.hpp>
#include <tare/cuda/service_kernels.hpp>

namespace tare::detail {

/// The current device, with the stream, the gate and the cache flush that measuring needs.
class gpu {
 public:
  explicit gpu(const service_kernels& kernels) : kernels_(kernels) {
    forget(cudaGetLastError());  // an error that the program left behind is not a case's
    check(cudaMemsetAsync(flush_.get(), 0, flush_bytes(), stream()));
    // A kernel's first launch loads its module, which would wait for a closed gate.
    kernels_.fill(stream(), flush_.get(), 0, 0);
    kernels_.copy(stream(), flush_.get(), flush_.get(), 0);
    kernels_.empty(stream());
    kernels_.read(stream(), flush_.get(), 0);
    behind_gate(0, [] {});
    mark();
    measure_clock();
    synchronize();
  }

  [[nodiscard]] const device_info& info() const { return info_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] tare::launch launch() const { return {stream(), info_}; }
  [[nodiscard]] const service_kernels& kernels() const { return kernels_; }

  /// Waits for every stream, and throws if anything went wrong on the way.
  static void synchronize() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }

  /// Reads twice the size of L2. Writing would leave dirty lines for the next kernel to pay for.
  void empty_cache() const { kernels_.read(stream(), flush_.get(), flush_bytes()); }

  /// Holds the stream while `queue_work` runs, so that the host's gaps between launches do not
  /// reach the device. After `limit` seconds the gate lets go by itself; with 0 it is open from the
  /// start. Returns whether it held.
  template <std::invocable Work>
  bool behind_gate(double limit, const Work& queue_work) {
    const std::uint32_t ticket = ++last_ticket_;
    const auto open = [&] { host_box()->open_ticket = ticket; };
    if (limit == 0) open();
    kernels_.gate(stream(), device_box(), ticket, limit);
    try {
      queue_work();
    } catch (...) {
      open();
      throw;
    }
    open();
    return limit > 0 && host_box()->expired_ticket != ticket;
  }

  /// Ends, in the activity records, the sample that the last gate began.
  void mark() const { kernels_.mark(stream()); }

  /// Queues a reading of the SM clock, which `sm_clock_hz` has after the next synchronisation.
  void measure_clock() const { kernels_.measure_clock(stream(), device_box()); }
  [[nodiscard]] double sm_clock_hz() const { return host_box()->sm_clock_hz; }

 private:
  static memory make_mailbox() {
    memory box = pinned_memory(sizeof(mailbox), cudaHostAllocMapped);
    new (box.get()) mailbox{};
    return box;
  }
  [[nodiscard]] volatile mailbox* host_box() const {
    return reinterpret_cast<mailbox*>(box_.get());
  }
  [[nodiscard]] volatile mailbox* device_box() const {
    return reinterpret_cast<mailbox*>(box_view_.get());
  }
  [[nodiscard]] std::size_t flush_bytes() const {
    return std::max<std::size_t>(2 * info_.l2_bytes, 16);
  }

  service_kernels kernels_;
  device_info info_ = describe_device(current_device());
  // A blocking stream, so that a body which launches on the default stream stays in order with it.
  stream_owner stream_ = make_stream();
  memory flush_ = device_memory(flush_bytes());
  memory box_ = make_mailbox();
  memory box_view_ = device_view(box_);
  std::uint32_t last_ticket_ = 0;
};

}  // namespace tare::detail
