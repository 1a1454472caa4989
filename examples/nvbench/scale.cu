// A benchmark in NVBench's style. Nothing in it names tare.

#include <concepts>
#include <cstddef>

#include <nvbench/nvbench.cuh>

template <std::floating_point T>
__global__ void scale_kernel(T* x, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}

template <std::floating_point T>
void scale(nvbench::state& state, nvbench::type_list<T>) {
  const auto n = static_cast<std::size_t>(state.get_int64("Elements"));
  T* x = nullptr;
  NVBENCH_CUDA_CALL(cudaMalloc(&x, n * sizeof(T)));
  NVBENCH_CUDA_CALL(cudaMemset(x, 0, n * sizeof(T)));
  state.add_global_memory_reads<T>(n);
  state.add_global_memory_writes<T>(n);
  state.exec([&](nvbench::launch& launch) {
    scale_kernel<<<(n + 255) / 256, 256, 0, launch.get_stream()>>>(x, n);
  });
  NVBENCH_CUDA_CALL(cudaFree(x));
}

NVBENCH_BENCH_TYPES(scale, NVBENCH_TYPE_AXES(nvbench::type_list<float, double>))
    .add_int64_power_of_two_axis("Elements", nvbench::range(20, 28, 4));
