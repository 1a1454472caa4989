#pragma once

#include <cstddef>
#include <string>

#include <tare/cuda/owners.hpp>
#include <tare/memory/policy.hpp>

namespace tare {

/// Mapped page-locked host memory, which kernels read and write in place, across the bus.
struct zero_copy {
  static constexpr auto name = "zero_copy";

  static std::string unsupported(const device_info& device) {
    return device.maps_host_memory ? "" : "this device cannot map host memory";
  }
  static footprint need(std::size_t bytes) { return {.host = bytes}; }

  static allocation allocate(std::size_t bytes, cudaStream_t /*stream*/) {
    const memory block = pinned_memory(bytes, cudaHostAllocMapped);
    return {block, device_view(block), bytes};
  }
  static void to_device(const allocation& /*buffer*/, cudaStream_t /*stream*/) {}
  static void to_host(const allocation& /*buffer*/, cudaStream_t /*stream*/) {}
};
static_assert(memory_policy<zero_copy>);

}  // namespace tare
