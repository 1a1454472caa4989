#pragma once

#include <cstddef>
#include <string>

#include <tare/result/work.hpp>

namespace tare {

/// What a GPU states about itself. A peak that is not known is 0.
struct device_info {
  int index = 0;
  std::string name;
  std::string uuid;
  int compute_capability = 0;  ///< 90 for sm_90
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  std::size_t memory_bytes = 0;
  std::size_t l2_bytes = 0;
  std::size_t shared_bytes_per_multiprocessor = 0;
  double sm_clock_hz = 0;            ///< as stated; see `clock_is_highest`
  double peak_bytes_per_second = 0;  ///< DRAM: memory clock times bus width
  double peak_flops = 0;             ///< FP32, two for each fused multiply-add
  bool concurrent_managed_access = false;
  bool memory_pools = false;
  bool maps_host_memory = false;
  bool integrated = false;       ///< it has no memory of its own, and shares the host's
  bool clock_is_highest = true;  ///< false for a rated boost, which the card may run above
  tare::arithmetic_peaks arithmetic_peaks{};
  int blocks_per_multiprocessor = 0;
  int threads_per_block = 0;
  int registers_per_multiprocessor = 0;
  int registers_per_block = 0;
  std::size_t shared_bytes_per_block = 0;  ///< without opting in to more
  double memory_clock_hz = 0;
  int memory_bus_bits = 0;
  bool ecc = false;
};

}  // namespace tare
