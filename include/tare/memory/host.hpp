#pragma once

#include <cstddef>

#include <tare/memory/policy.hpp>

namespace tare {

/// No GPU: the workload's `reference` runs on the CPU, and the wall clock times it.
struct host {
  static constexpr auto name = "host";
  static constexpr bool on_host = true;

  static footprint need(std::size_t bytes) { return {.host = bytes}; }

  static allocation allocate(std::size_t bytes, cudaStream_t /*stream*/) {
    const memory block = pageable_memory(bytes);
    return {block, block, bytes};
  }
  static void to_device(const allocation& /*buffer*/, cudaStream_t /*stream*/) {}
  static void to_host(const allocation& /*buffer*/, cudaStream_t /*stream*/) {}
};
static_assert(memory_policy<host>);

}  // namespace tare
