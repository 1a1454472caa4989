// A suite in NVBench's style whose kernels spin for known times. NVBench compiles it too.

#include <cstddef>
#include <string>

#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

namespace {

__global__ void store(int* place, int value) { *place = value; }

/// Traps unless the reset has run since the last call.
__global__ void use_up(int* fresh) {
  if (atomicExch(fresh, 0) != 1) __trap();
}

void spin(cudaStream_t stream, double microseconds) {
  nvbench::sleep_kernel<<<1, 1, 0, stream>>>(1e-6 * microseconds);
}

void plain(nvbench::state& state) {
  const double time = state.get_float64("Microseconds");
  state.exec([&](nvbench::launch& launch) { spin(launch.get_stream(), time); });
}
NVBENCH_BENCH(plain).add_float64_axis("Microseconds", {2, 20, 200, 1000});

void waiting(nvbench::state& state) {
  const double time = state.get_float64("Microseconds");
  state.exec(nvbench::exec_tag::sync, [&](nvbench::launch& launch) {
    spin(launch.get_stream(), time);
    NVBENCH_CUDA_CALL(cudaStreamSynchronize(launch.get_stream()));
  });
}
NVBENCH_BENCH(waiting).add_float64_axis("Microseconds", {2, 20, 200, 1000});

void manual(nvbench::state& state) {
  const bool waits = state.get_int64("Waits") != 0;
  const double time = state.get_float64("Microseconds");
  const auto body = [&](nvbench::launch& launch, auto& timer) {
    int* fresh = nullptr;
    NVBENCH_CUDA_CALL(cudaMalloc(&fresh, sizeof(int)));
    store<<<1, 1>>>(fresh, 1);
    spin(launch.get_stream(), 2000);
    timer.start();
    use_up<<<1, 1, 0, launch.get_stream()>>>(fresh);
    spin(launch.get_stream(), time);
    if (waits) NVBENCH_CUDA_CALL(cudaStreamSynchronize(launch.get_stream()));
    timer.stop();
    spin(launch.get_stream(), 2000);
    NVBENCH_CUDA_CALL(cudaFree(fresh));
  };
  if (waits) {
    state.exec(nvbench::exec_tag::timer | nvbench::exec_tag::sync, body);
  } else {
    state.exec(nvbench::exec_tag::timer, body);
  }
}
NVBENCH_BENCH(manual).add_float64_axis("Microseconds", {20, 200}).add_int64_axis("Waits", {0, 1});

void own_stream(nvbench::state& state) {
  cudaStream_t stream = nullptr;
  if (state.get_string("Stream") == "unordered") {
    NVBENCH_CUDA_CALL(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  }
  state.set_cuda_stream({stream, stream != nullptr});
  const double time = state.get_float64("Microseconds");
  state.exec([&](nvbench::launch&) { spin(stream, time); });
}
NVBENCH_BENCH(own_stream)
    .add_string_axis("Stream", {"default", "unordered"})
    .add_float64_axis("Microseconds", {200});

void counted(nvbench::state& state) {
  constexpr std::size_t count = 1 << 26;
  int* data = nullptr;
  NVBENCH_CUDA_CALL(cudaMalloc(&data, 2 * count * sizeof(int)));
  state.add_element_count(count);
  state.add_global_memory_reads<int>(count);
  state.add_global_memory_writes<int>(count);
  state.collect_cupti_metrics();
  state.exec([&](nvbench::launch& launch) {
    nvbench::copy_kernel<<<4096, 256, 0, launch.get_stream()>>>(data, data + count, count);
  });
  NVBENCH_CUDA_CALL(cudaFree(data));
}
NVBENCH_BENCH(counted);

void stray(nvbench::state& state) {
  const bool illegal = state.get_int64("Case") == 1;
  state.exec([&](nvbench::launch& launch) {
    if (illegal) store<<<1, 1, 0, launch.get_stream()>>>(nullptr, 1);
    spin(launch.get_stream(), 20);
  });
}
NVBENCH_BENCH(stray).add_int64_axis("Case", {0, 1, 2});

}  // namespace
