#pragma once

// A workload declares its buffers and never allocates or copies them. So tare can check its answer,
// and run it under any memory policy and timer.

#include <tare/workload.cuh>

static __global__ void axpy_kernel(tare::span<const float> x, tare::span<float> y) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < y.size()) y[i] += 2 * x[i];
}

struct axpy {
  static constexpr auto name = "axpy";
  std::size_t n = 1 << 24;

  auto buffers() const { return std::tuple{tare::in<float>(n), tare::inout<float>(n)}; }
  tare::work work() const { return {.bytes = 12 * n, .flops = 2 * n}; }

  void run(tare::launch launch, tare::span<const float> x, tare::span<float> y) const {
    axpy_kernel<<<tare::blocks_for(n, 256), 256, 0, launch.stream()>>>(x, y);
  }
  void reference(tare::span<const float> x, tare::span<float> y) const {
    for (std::size_t i = 0; i < n; ++i) y[i] += 2 * x[i];
  }
};
