#pragma once

#include <tare/tare.cuh>

static __global__ void squares_kernel(int* y) {
  y[threadIdx.x] = static_cast<int>(threadIdx.x * threadIdx.x);
}

struct squares {
  static constexpr auto name = "squares";
  unsigned n = 32;

  auto buffers() const { return std::tuple{tare::out<int>(n)}; }
  void run(tare::launch launch, tare::span<int> y) const {
    squares_kernel<<<1, n, 0, launch.stream()>>>(y.data());
  }
  void reference(tare::span<int> y) const {
    for (unsigned i = 0; i < n; ++i) y[i] = static_cast<int>(i * i);
  }
};
