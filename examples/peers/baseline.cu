// The nine cases on which benchmark tools are compared: kernels of a known length, and a saxpy.
//
//   tare-peers --study baseline --measure kernel

#include <cstddef>
#include <cstdint>
#include <tuple>

#include <tare/workload.cuh>

namespace {

__global__ void empty_kernel() {}

__global__ void spin_kernel(std::uint64_t nanoseconds) {
  const std::uint64_t start = tare::device_nanoseconds();
  while (tare::device_nanoseconds() - start < nanoseconds) {
  }
}

/// One thread that waits for `us` microseconds of the device's clock.
struct spin {
  static constexpr auto name = "spin";
  double us = 2;

  void run(tare::launch launch) const {
    if (us == 0) {
      empty_kernel<<<1, 1, 0, launch.stream()>>>();
    } else {
      spin_kernel<<<1, 1, 0, launch.stream()>>>(static_cast<std::uint64_t>(us * 1000));
    }
  }
};

__host__ __device__ float4 axpy(float4 x, float4 y) {
  return {2 * x.x + y.x, 2 * x.y + y.y, 2 * x.z + y.z, 2 * x.w + y.w};
}

__global__ void axpy4_kernel(tare::span<const float4> x, tare::span<float4> y) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < y.size()) y[i] = axpy(x[i], y[i]);
}

/// A saxpy over `n` floats, rounded up to the four that each thread takes.
struct axpy4 {
  static constexpr auto name = "axpy4";
  std::size_t n = 1 << 20;

  [[nodiscard]] std::size_t quads() const { return tare::ceil_div(n, 4); }
  [[nodiscard]] auto buffers() const {
    return std::tuple{tare::in<float4>(quads()), tare::inout<float4>(quads())};
  }
  [[nodiscard]] tare::work work() const { return {.bytes = 48 * quads(), .flops = 8 * quads()}; }

  void run(tare::launch launch, tare::span<const float4> x, tare::span<float4> y) const {
    axpy4_kernel<<<tare::blocks_for(quads(), 256), 256, 0, launch.stream()>>>(x, y);
  }
  void reference(tare::span<const float4> x, tare::span<float4> y) const {
    tare::parallel_for(quads(), 1 << 16, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) y[i] = axpy(x[i], y[i]);
    });
  }
};

}  // namespace

TARE_REGISTER(spin).axis("us", &spin::us, {0, 2, 10, 100, 1000}).at_least(0).at_most(1e6);
TARE_REGISTER(axpy4).axis("n", &axpy4::n, {1 << 16, 1 << 20, 1 << 24, 1 << 28}).at_least(1);
TARE_STUDY(.name = "baseline", .parts = {{"spin"}, {"axpy4"}}, .by_default = true);
