#pragma once

// Theoretical occupancy, by the toolkit's own calculator.

#include <cuda_occupancy.h>
#include <cuda_runtime_api.h>

#include <cstddef>
#include <optional>

#include <tare/cuda/check.hpp>
#include <tare/cupti/kernel_launch.hpp>
#include <tare/result/device_info.hpp>
#include <tare/result/kernel_facts.hpp>

namespace tare::detail {

/// A card, as the calculator takes it.
inline cudaOccDeviceProp occupancy_properties(const device_info& card) {
  const auto bytes = [&](cudaDeviceAttr attribute) {
    int stated = 0;
    check(cudaDeviceGetAttribute(&stated, attribute, card.index));
    return static_cast<std::size_t>(stated);
  };
  cudaOccDeviceProp stated;
  stated.computeMajor = card.compute_capability / 10;
  stated.computeMinor = card.compute_capability % 10;
  stated.maxThreadsPerBlock = card.threads_per_block;
  stated.maxThreadsPerMultiprocessor = card.threads_per_multiprocessor;
  stated.regsPerBlock = card.registers_per_block;
  stated.regsPerMultiprocessor = card.registers_per_multiprocessor;
  stated.warpSize = 32;
  stated.sharedMemPerBlock = card.shared_bytes_per_block;
  stated.sharedMemPerMultiprocessor = card.shared_bytes_per_multiprocessor;
  stated.numSms = card.multiprocessors;
  stated.sharedMemPerBlockOptin = bytes(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  stated.reservedSharedMemPerBlock = bytes(cudaDevAttrReservedSharedMemoryPerBlock);
  return stated;
}

/// Fills in a kernel's occupancy and its limits, unless the toolkit does not know the card.
/// `driver_blocks` is the driver's count of resident blocks, which takes in the kernel's barriers.
inline void find_occupancy(const cudaOccDeviceProp& card, const cupti::kernel_launch& launch,
                           std::optional<int> driver_blocks, kernel_facts& kernel) {
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = card.maxThreadsPerBlock;
  function.numRegs = static_cast<int>(launch.registers);
  function.sharedSizeBytes = launch.static_shared_bytes;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;  // it was launched, so it was allowed
  function.maxDynamicSharedSizeBytes = launch.dynamic_shared_bytes;
  cudaOccDeviceState state;
  state.carveoutConfig = launch.carve_out;
  state.cacheConfig = static_cast<cudaOccCacheConfig>(launch.cache_preference);
  const int threads = static_cast<int>(launch.block.count());
  cudaOccResult found{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&found, &card, &function, &state, threads,
                                              launch.dynamic_shared_bytes) != CUDA_OCC_SUCCESS) {
    return;
  }
  int blocks = found.activeBlocksPerMultiprocessor;
  const bool by_barriers = driver_blocks && *driver_blocks < blocks;
  if (by_barriers) blocks = *driver_blocks;
  const int warps = blocks * ((threads + card.warpSize - 1) / card.warpSize);
  const int most_warps = card.maxThreadsPerMultiprocessor / card.warpSize;
  kernel.blocks_per_multiprocessor = static_cast<unsigned>(blocks);
  kernel.occupancy = static_cast<double>(warps) / most_warps;
  if (warps == most_warps) return;
  const auto name_if = [&](bool limits, const char* name) {
    if (limits) kernel.occupancy_limits.emplace_back(name);
  };
  name_if(found.blockLimitRegs == blocks, occupancy_limit::registers);
  name_if(found.blockLimitSharedMem == blocks, occupancy_limit::shared_memory);
  name_if(found.blockLimitWarps == blocks || found.blockLimitBlocks == blocks,
          occupancy_limit::block_size);
  name_if(by_barriers, occupancy_limit::barriers);
}

}  // namespace tare::detail
