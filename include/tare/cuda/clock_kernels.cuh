#pragma once

// The service kernels that hold a stream and read the device's clocks.

#include <cuda_runtime.h>

#include <cstdint>

#include <tare/cuda/service_kernels.hpp>

namespace tare {

/// The device's wall clock, in nanoseconds.
__device__ inline std::uint64_t device_nanoseconds() {
  std::uint64_t time = 0;  // NOLINT(misc-const-correctness): the instruction writes it
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

namespace detail {

__device__ inline clock_count clocks_now() {
  return {static_cast<std::uint64_t>(clock64()), device_nanoseconds()};
}

/// Counted from 1.
__device__ inline std::uint32_t this_multiprocessor() {
  std::uint32_t number = 0;  // NOLINT(misc-const-correctness): the instruction writes it
  asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
  return number + 1;
}

// Kernels in a header must be templates; `Instance` is there for that alone.

template <int Instance = 0>
__global__ void tare_sample_gate(volatile mailbox* box, clock_stamps* stamps, std::uint32_t ticket,
                                 std::uint64_t limit) {
  const std::uint64_t start = device_nanoseconds();
  while (static_cast<std::int32_t>(box->open_ticket - ticket) < 0) {
    if (device_nanoseconds() - start > limit) {
      box->expired_ticket = ticket;
      break;
    }
  }
  stamps->at_gate = clocks_now();
  stamps->multiprocessor = this_multiprocessor();
}

/// Each multiprocessor counts cycles of its own, so only a block that lands on the gate's can tell
/// how many have passed. If none does, the sample is left out of the sum.
template <int Instance = 0>
__global__ void tare_sample_mark(clock_stamps* stamps) {
  const clock_count now = clocks_now();
  const std::uint32_t here = this_multiprocessor();
  if (stamps->multiprocessor != here || atomicExch(&stamps->multiprocessor, 0) != here) return;
  stamps->in_samples.cycles += now.cycles - stamps->at_gate.cycles;
  stamps->in_samples.nanoseconds += now.nanoseconds - stamps->at_gate.nanoseconds;
}

template <int Instance = 0>
__global__ void tare_empty() {}

template <int Instance = 0>
__global__ void tare_spin(long long cycles) {
  for (const auto start = clock64(); clock64() - start < cycles;) {
  }
}

/// Counts cycles between two ticks of the wall clock, which on some cards are 1 µs apart.
template <int Instance = 0>
__global__ void tare_read_clocks(mailbox* box, clock_stamps* stamps) {
  const auto first_tick_after = [](std::uint64_t time) {
    std::uint64_t now = time;
    while (now <= time) now = device_nanoseconds();
    return clock_count{static_cast<std::uint64_t>(clock64()), now};
  };
  const clock_count start = first_tick_after(device_nanoseconds());
  const clock_count end = first_tick_after(start.nanoseconds + 30'000);
  box->idle = {end.cycles - start.cycles, end.nanoseconds - start.nanoseconds};
  box->in_samples = stamps->in_samples;
  stamps->in_samples = {};
}

}  // namespace detail
}  // namespace tare
