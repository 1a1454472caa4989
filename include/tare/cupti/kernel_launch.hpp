#pragma once

#include <cstdint>
#include <string>

#include <tare/cupti/activity.hpp>
#include <tare/result/kernel_facts.hpp>

namespace tare::cupti {

/// What CUPTI's record says of one launch.
struct kernel_launch {
  std::string symbol;
  std::uint32_t correlation = 0;
  double time = 0;
  launch_extent grid{};
  launch_extent block{};
  unsigned registers = 0;
  std::size_t static_shared_bytes = 0;
  std::size_t dynamic_shared_bytes = 0;
  int carve_out = -1;        ///< the percentage asked for shared memory; -1 if none was
  int cache_preference = 0;  ///< a `CUfunc_cache`
};

#if TARE_HAS_CUPTI

inline kernel_launch launch_in(const kernel_record& record) {
  const auto extent = [](std::int32_t x, std::int32_t y, std::int32_t z) {
    return launch_extent{
        {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)}};
  };
  const bool carved = record.isSharedMemoryCarveoutRequested != 0;
  return {.symbol = record.name != nullptr ? record.name : "",
          .correlation = record.correlationId,
          .time = static_cast<double>(record.end - record.start) / 1e9,
          .grid = extent(record.gridX, record.gridY, record.gridZ),
          .block = extent(record.blockX, record.blockY, record.blockZ),
          .registers = record.registersPerThread,
          .static_shared_bytes = static_cast<std::size_t>(record.staticSharedMemory),
          .dynamic_shared_bytes = static_cast<std::size_t>(record.dynamicSharedMemory),
          .carve_out = carved ? record.sharedMemoryCarveoutRequested : -1,
          .cache_preference = record.cacheConfig.config.requested};
}

#endif

}  // namespace tare::cupti
