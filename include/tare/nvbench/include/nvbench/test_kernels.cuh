#pragma once

// The kernels that NVBench's examples launch.

#include <cstddef>
#include <cstdint>

#include <nvbench/nvbench.cuh>
#include <tare/cuda/clock_kernels.cuh>

namespace nvbench {

/// Keeps the device busy for so long. A template only so that a header can hold it.
template <int Instance = 0>
__global__ void sleep_kernel(double seconds) {
  const std::uint64_t end = tare::device_nanoseconds() + static_cast<std::uint64_t>(seconds * 1e9);
  while (tare::device_nanoseconds() < end) {
  }
}

/// `to[i] = from[i]`, with a grid of any size.
template <tare::object From, tare::object To>
__global__ void copy_kernel(const From* from, To* to, std::size_t count) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (auto at = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; at < count; at += threads) {
    to[at] = static_cast<To>(from[at]);
  }
}

/// `to[i] = from[i] % 2`, with a grid of any size.
template <tare::object From, tare::object To>
__global__ void mod2_kernel(const From* from, To* to, std::size_t count) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (auto at = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; at < count; at += threads) {
    to[at] = static_cast<To>(from[at] % 2);
  }
}

}  // namespace nvbench
