#pragma once

#include <tare/cuda/device.hpp>
#include <tare/cuda/managed.hpp>
#include <tare/memory/policy.hpp>
#include <tare/memory/uvm.hpp>

namespace tare {

/// Managed memory, prefetched to the device before the kernel and to the host after it.
struct uvm_prefetch : uvm {
  static constexpr auto name = "uvm_prefetch";

  static void to_device(const allocation& buffer, cudaStream_t stream) {
    prefetch(buffer.device.get(), buffer.bytes, current_device(), stream);
  }
  // The host has touched an output's pages, so the kernel would fault on them too.
  static void claim(const allocation& buffer, cudaStream_t stream) { to_device(buffer, stream); }
  static void to_host(const allocation& buffer, cudaStream_t stream) {
    prefetch(buffer.host.get(), buffer.bytes, cudaCpuDeviceId, stream);
  }
};
static_assert(memory_policy<uvm_prefetch>);

}  // namespace tare
