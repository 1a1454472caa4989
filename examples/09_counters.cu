// Hardware counters say why: the same number of floats, gathered from side by side and from 64
// bytes apart.

#include <tare/counters.hpp>
#include <tare/explain.hpp>
#include <tare/tare.cuh>

__global__ void gather(const float* from, float* to, std::size_t stride) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  to[i] = from[i * stride];
}

int main() {
  const std::size_t n = 1 << 22;
  float* from = nullptr;
  float* to = nullptr;
  cudaMalloc(&from, 16 * n * sizeof(float));
  cudaMalloc(&to, n * sizeof(float));

  const tare::settings counted{.passes = {tare::counters("cache,sm__warps_launched.sum")}};
  for (const std::size_t stride : {1, 16}) {
    const auto body = [&](cudaStream_t s) { gather<<<n / 256, 256, 0, s>>>(from, to, stride); };
    tare::print(tare::measure(body, counted));
  }

  // Or let tare choose the counters, and read them.
  const auto apart = [&](cudaStream_t s) { gather<<<n / 256, 256, 0, s>>>(from, to, 16); };
  tare::print(tare::measure(apart, {.passes = {tare::explain()}}));

  cudaFree(from);
  cudaFree(to);
}
