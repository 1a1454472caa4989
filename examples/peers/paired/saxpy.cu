// Compare variants in one process: cuBLAS against two kernels, and a kernel against itself with 1%
// more to do, which shows how fine a difference is seen.
//
//   nvcc -std=c++20 -I include examples/peers/paired/saxpy.cu -lcublas && ./a.out

#include <cstddef>
#include <cstdio>

#include <tare/paired.cuh>

#include "../cublas.hpp"

namespace {

constexpr float alpha = 2;

__global__ void saxpy(const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] += alpha * x[i];
}

/// `n` is a multiple of four.
__global__ void saxpy_by_four(const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n / 4) return;
  const float4 a = reinterpret_cast<const float4*>(x)[i];
  float4& b = reinterpret_cast<float4*>(y)[i];
  b = {b.x + alpha * a.x, b.y + alpha * a.y, b.z + alpha * a.z, b.w + alpha * a.w};
}

}  // namespace

int main() {
  if (const auto gpus = tare::count_gpus(); gpus.count == 0) {
    std::printf("skipped: %s\n", gpus.absence.c_str());
    return 0;
  }
  constexpr std::size_t n = 40'000'000;
  constexpr std::size_t more = n + n / 100;
  const tare::memory data = tare::device_memory(2 * more * sizeof(float));
  tare::check(cudaMemset(data.get(), 0x3c, 2 * more * sizeof(float)));  // 0.0115 in each float
  auto* x = reinterpret_cast<float*>(data.get());
  float* y = x + more;
  const peers::cublas blas(tare::launch(nullptr, tare::describe_device(tare::current_device())));

  const auto library = [&](cudaStream_t s) {
    peers::check(cublasSetStream(blas.get(), s));
    peers::check(cublasSaxpy(blas.get(), n, &alpha, x, 1, y, 1));
  };
  const auto by_one = [&](cudaStream_t s) {
    saxpy<<<tare::blocks_for(n, 256), 256, 0, s>>>(x, y, n);
  };
  const auto by_four = [&](std::size_t count) {
    return [=](cudaStream_t s) {
      saxpy_by_four<<<tare::blocks_for(count, 1024), 256, 0, s>>>(x, y, count);
    };
  };

  const tare::paired_result rivals =
      tare::measure_paired({{"cuBLAS", library}, {"by one", by_one}, {"by four", by_four(n)}});
  tare::print(rivals);

  const tare::paired_result close = tare::measure_paired(
      {{"by four", by_four(n)}, {"again", by_four(n)}, {"1% more", by_four(more)}});
  tare::print(close);
  return rivals.status == tare::status::failed || close.status == tare::status::failed ? 1 : 0;
}
