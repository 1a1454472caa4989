#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/cuda/check.hpp>
#include <tare/cuda/owners.hpp>
#include <tare/cuda/peaks.hpp>
#include <tare/result/device_info.hpp>
#include <tare/support/system_file.hpp>

namespace tare {

/// How many GPUs there are, and if none, why.
struct gpu_census {
  int count = 0;
  std::string absence;
};

inline gpu_census count_gpus() {
  int count = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  if (code == cudaSuccess && count > 0) return {count, ""};
  detail::forget(code);
  int driver = 0;
  detail::forget(cudaDriverGetVersion(&driver));
  const char* cause = cudaGetErrorString(code == cudaSuccess ? cudaErrorNoDevice : code);
  return {0, std::string("no GPU: ") + (driver == 0 ? "no CUDA driver is installed" : cause)};
}

namespace detail {

inline std::string uuid_text(const cudaUUID_t& uuid) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text = "GPU";
  for (int index = 0; index < 16; ++index) {
    if (index == 0 || (index >= 4 && index <= 10 && index % 2 == 0)) text += '-';
    const auto byte = static_cast<unsigned char>(uuid.bytes[index]);
    text += {digits[byte / 16], digits[byte % 16]};
  }
  return text;
}

/// One of a card's stated clocks. Asking takes over half a millisecond, so each is asked once.
inline double stated_hertz(cudaDeviceAttr clock, int index, const std::string& uuid) {
  thread_local std::vector<std::pair<std::string, double>> known;
  const std::string key = uuid + " " + std::to_string(clock);
  for (const auto& [name, hertz] : known) {
    if (name == key) return hertz;
  }
  int kilohertz = 0;
  check(cudaDeviceGetAttribute(&kilohertz, clock, index));
  return known.emplace_back(key, 1e3 * kilohertz).second;
}

}  // namespace detail

/// Reads a device's facts. It creates no context.
inline device_info describe_device(int index) {
  cudaDeviceProp stated{};
  check(cudaGetDeviceProperties(&stated, index));
  const std::string uuid = detail::uuid_text(stated.uuid);
  const auto hertz = [&](cudaDeviceAttr clock) { return detail::stated_hertz(clock, index, uuid); };
  device_info card{
      .index = index,
      .name = static_cast<const char*>(stated.name),
      .uuid = uuid,
      .compute_capability = 10 * stated.major + stated.minor,
      .multiprocessors = stated.multiProcessorCount,
      .threads_per_multiprocessor = stated.maxThreadsPerMultiProcessor,
      .memory_bytes = stated.totalGlobalMem,
      .l2_bytes = static_cast<std::size_t>(stated.l2CacheSize),
      .shared_bytes_per_multiprocessor = stated.sharedMemPerMultiprocessor,
      .sm_clock_hz = hertz(cudaDevAttrClockRate),
      .concurrent_managed_access = stated.concurrentManagedAccess != 0,
      .memory_pools = stated.memoryPoolsSupported != 0,
      .maps_host_memory = stated.canMapHostMemory != 0,
      .integrated = stated.integrated != 0,
      .blocks_per_multiprocessor = stated.maxBlocksPerMultiProcessor,
      .threads_per_block = stated.maxThreadsPerBlock,
      .registers_per_multiprocessor = stated.regsPerMultiprocessor,
      .registers_per_block = stated.regsPerBlock,
      .shared_bytes_per_block = stated.sharedMemPerBlock,
      .memory_bus_bits = stated.memoryBusWidth,
      .ecc = stated.ECCEnabled != 0,
  };
  // Two transfers a clock, eight bits a byte. An integrated GPU's figures are not those of its
  // DRAM: an AGX Orin's would give 41.6 GB/s for a true 204.8.
  if (!card.integrated) {
    card.memory_clock_hz = hertz(cudaDevAttrMemoryClockRate);
    card.peak_bytes_per_second = 2 * card.memory_clock_hz * card.memory_bus_bits / 8;
  }
  detail::find_flop_peaks(card);
  return card;
}

inline int current_device() {
  int index = 0;
  check(cudaGetDevice(&index));
  return index;
}

/// Whether the current device has no memory of its own, and shares the host's.
inline bool device_is_integrated() {
  int integrated = 0;
  check(cudaDeviceGetAttribute(&integrated, cudaDevAttrIntegrated, current_device()));
  return integrated != 0;
}

/// For an integrated GPU the system is asked: the runtime would count cached files as used.
inline std::size_t free_device_memory() {
  if (device_is_integrated()) return detail::available_memory("");
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

}  // namespace tare
