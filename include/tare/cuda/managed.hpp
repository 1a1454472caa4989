#pragma once

// Every managed-memory call in tare, with the differences between toolkits.

#include <cuda_runtime_api.h>

#include <cstddef>

#include <tare/cuda/check.hpp>
#include <tare/cuda/owners.hpp>
#include <tare/support/error.hpp>

#ifndef TARE_MANAGED
#define TARE_MANAGED 1  // 0 compiles cudaMallocManaged out
#endif

namespace tare {

inline constexpr bool managed_memory_enabled = TARE_MANAGED != 0;
inline constexpr const char* managed_memory_disabled = "managed memory is disabled in this build";

inline memory managed_memory([[maybe_unused]] std::size_t bytes) {
#if TARE_MANAGED
  void* block = nullptr;
  check(cudaMallocManaged(&block, bytes, cudaMemAttachGlobal));
  return {static_cast<std::byte*>(block), detail::destroyer<void*, cudaFree>{}};
#else
  skip(managed_memory_disabled);
#endif
}

/// Queues the migration of a managed range to a device, or to the host for `cudaCpuDeviceId`.
inline void prefetch(const void* data, std::size_t bytes, int device, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  cudaMemLocation location{};
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  check(cudaMemPrefetchAsync(data, bytes, location, 0, stream));
#else
  check(cudaMemPrefetchAsync(data, bytes, device, stream));
#endif
}

}  // namespace tare
