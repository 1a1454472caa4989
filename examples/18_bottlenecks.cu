// Ten small kernels, each written to have one bottleneck, which --explain names:
//
//   18_bottlenecks --explain

#include <tare/workload.cuh>

constexpr unsigned block = 256;

__device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Wide loads and stores, side by side.
__global__ void copy_kernel(const float* from, float* to) {
  reinterpret_cast<float4*>(to)[thread_number()] =
      reinterpret_cast<const float4*>(from)[thread_number()];
}

/// Neighbouring threads read 32 bytes apart.
__global__ void strided_kernel(const float* from, float* to) {
  to[thread_number()] = from[8 * thread_number()];
}

/// Reads 2 MiB over and over, past L1.
__global__ void reread_kernel(const float* from, float* to) {
  constexpr unsigned quads = 1 << 17;
  float sum = 0;
  for (unsigned lap = 0; lap < 32; ++lap) {
    const unsigned at = (thread_number() + lap * 17 * block) % quads;
    const float4 quad = __ldcg(reinterpret_cast<const float4*>(from) + at);
    sum += quad.x + quad.y + quad.z + quad.w;
  }
  to[thread_number()] = sum;
}

/// Each thread sums a row of a tile that is as wide as there are banks.
__global__ void conflicts_kernel(const float* from, float* to) {
  __shared__ float tile[32 * 32];
  for (unsigned at = threadIdx.x; at < 32 * 32; at += block) tile[at] = from[at];
  __syncthreads();
  float sum = 0;
  for (unsigned col = 0; col < 32; ++col) {
    sum += tile[threadIdx.x % 32 * 32 + (col + blockIdx.x) % 32];
  }
  to[thread_number()] = sum;
}

/// A chain of multiply-adds in `Real`.
template <std::floating_point Real>
__device__ Real iterated(Real x, Real factor, unsigned steps) {
#pragma unroll 32
  for (unsigned step = 0; step < steps; ++step) x = x * factor + Real{1};
  return x;
}

__global__ void doubles_kernel(const float* from, float* to) {
  to[thread_number()] = static_cast<float>(iterated<double>(from[thread_number()], 0.5, 1024));
}

/// One thread of each warp has 64 times the work of the others.
__global__ void divergent_kernel(const float* from, float* to) {
  to[thread_number()] = iterated(from[thread_number()], 0.5F, threadIdx.x % 32 == 0 ? 2048 : 32);
}

/// Keeps 64 running values, in the 32 registers that its launch bounds leave a thread.
__global__ void __launch_bounds__(1024, 2) spills_kernel(const float* from, float* to) {
  float values[64];
#pragma unroll
  for (unsigned at = 0; at < 64; ++at) values[at] = from[threadIdx.x + at * block];
#pragma unroll 1
  for (unsigned step = 0; step < 16; ++step) {
#pragma unroll
    for (unsigned at = 0; at < 64; ++at) values[at] = values[at] * 0.5F + values[(at + 1) % 64];
  }
  float sum = 0;
#pragma unroll
  for (const float value : values) sum += value;
  to[thread_number()] = sum;
}

/// Each load's address depends on the load before it. Its blocks ask for so much shared memory
/// that few fit on a multiprocessor.
__global__ void chase_kernel(const float* from, float* to) {
  float value = 0;
  for (unsigned hop = 0; hop < 32; ++hop) {
    value = from[(hop << 18) + thread_number() + (value > 1e9F ? 1 : 0)];
  }
  to[thread_number()] = value;
}

/// Long arithmetic, for a grid of eight blocks.
__global__ void narrow_kernel(const float* from, float* to) {
  to[thread_number()] = iterated(from[thread_number()], 0.5F, 1 << 15);
}

/// Next to nothing.
__global__ void tiny_kernel(const float* from, float* to) {
  to[thread_number()] = 2 * from[thread_number()];
}

/// A workload that gives `Kernel` so many floats to read and to write, and so many threads.
template <auto Kernel, std::size_t In, std::size_t Out, unsigned Threads = Out,
          unsigned Block = block, std::size_t Shared = 0>
  requires std::invocable<decltype(Kernel), const float*, float*>
struct launch_of {
  static constexpr bool life_cycle = false;
  static auto buffers() { return std::tuple{tare::in<float>(In), tare::out<float>(Out)}; }
  static void run(tare::launch launch, tare::span<const float> from, tare::span<float> to) {
    Kernel<<<Threads / Block, Block, Shared, launch.stream()>>>(from.data(), to.data());
  }
};

struct copy : launch_of<copy_kernel, 1 << 25, 1 << 25, 1 << 23> {
  static constexpr auto name = "copy";
};
struct strided : launch_of<strided_kernel, 1 << 25, 1 << 22> {
  static constexpr auto name = "strided";
};
struct reread : launch_of<reread_kernel, 1 << 19, 1 << 20> {
  static constexpr auto name = "reread";
};
struct conflicts : launch_of<conflicts_kernel, 1 << 10, 1 << 20> {
  static constexpr auto name = "conflicts";
};
struct doubles : launch_of<doubles_kernel, 1 << 21, 1 << 21> {
  static constexpr auto name = "doubles";
};
struct divergent : launch_of<divergent_kernel, 1 << 21, 1 << 21> {
  static constexpr auto name = "divergent";
};
struct spills : launch_of<spills_kernel, 1 << 14, 1 << 19> {
  static constexpr auto name = "spills";
};
struct chase : launch_of<chase_kernel, 1 << 24, 1 << 18, 1 << 18, 64, 48 << 10> {
  static constexpr auto name = "chase";
};
struct narrow : launch_of<narrow_kernel, 8 * block, 8 * block> {
  static constexpr auto name = "narrow";
};
struct tiny : launch_of<tiny_kernel, block, block> {
  static constexpr auto name = "tiny";
};

TARE_REGISTER(copy);
TARE_REGISTER(strided);
TARE_REGISTER(reread);
TARE_REGISTER(conflicts);
TARE_REGISTER(doubles);
TARE_REGISTER(divergent);
TARE_REGISTER(spills);
TARE_REGISTER(chase);
TARE_REGISTER(narrow);
TARE_REGISTER(tiny);
