#pragma once

#include <cstddef>
#include <string>

#include <tare/cuda/managed.hpp>
#include <tare/memory/policy.hpp>

namespace tare {

/// Managed memory, paged on demand: into the device during the kernel, and back as the host reads.
struct uvm {
  static constexpr auto name = "uvm";

  // Without concurrent access a launch moves every managed page at once, which is another policy.
  static std::string unsupported(const device_info& device) {
    if (!managed_memory_enabled) return managed_memory_disabled;
    if (device.concurrent_managed_access) return "";
    return "this device cannot page managed memory (no concurrent managed access)";
  }
  static allocation allocate(std::size_t bytes, cudaStream_t /*stream*/) {
    const memory block = managed_memory(bytes);
    return {block, block, bytes};
  }
  static void to_device(const allocation& /*buffer*/, cudaStream_t /*stream*/) {}
  static void to_host(const allocation& /*buffer*/, cudaStream_t /*stream*/) {}
};
static_assert(memory_policy<uvm>);

}  // namespace tare
