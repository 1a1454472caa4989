#pragma once

// The kernel of vector_seq, vector_rand and saxpy: one step, repeated on each element of a vector.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <optional>

#include <tare/memory/tile_pipeline.cuh>
#include <tare/workload.cuh>
#include <tare/workloads/transfer/terms.hpp>

namespace tare::workloads::detail {

namespace repeat_tuning {
/// Under `cp.async` one tile ahead hides the latency; more would cost resident blocks.
inline constexpr unsigned depth = 2;
/// Steps between two tests of the loop counter, which take issue slots from the FMAs.
inline constexpr unsigned unrolled = 50;
/// Short-lived blocks even out the SMs and keep the addresses in flight close together.
inline constexpr unsigned tiles_per_block = 4;
}  // namespace repeat_tuning

/// `quads` is the number of `float4` that a thread takes from each of the `inputs` for a tile.
/// `stage<Staging>(slot, first, count)` brings `count` elements of each to shared memory, one input
/// after the other. A value starts as the first input's, and the last is the operand of each
/// `step`.
template <class J>
concept repeated_job = requires(const J job, float value) {
  { J::quads * J::inputs * J::most_threads } -> std::same_as<unsigned>;
  { J::step(value, value) } -> std::same_as<float>;
  { job.out } -> std::convertible_to<span<float>>;
};

/// The elements in one of a job's tiles.
template <repeated_job Job>
__host__ __device__ constexpr unsigned tile_length(unsigned threads) {
  return 4 * Job::quads * threads;
}

/// Where this thread's `quad`th `float4` lies in a tile.
__device__ inline unsigned quad_place(unsigned quad) { return quad * blockDim.x + threadIdx.x; }

/// Stages `count` consecutive floats of each input: a whole tile, or less at the vector's end.
template <staging Staging, repeated_job Job>
__device__ void stage_runs(float* slot, const float* const (&from)[Job::inputs], unsigned count) {
  const unsigned length = tile_length<Job>(blockDim.x);
  if (count == length) {
#pragma unroll
    for (unsigned quad = 0; quad < Job::inputs * Job::quads; ++quad) {
      const auto* input = reinterpret_cast<const float4*>(from[quad / Job::quads]);
      stage<Staging>(reinterpret_cast<float4*>(slot) + quad_place(quad),
                     input + quad_place(quad % Job::quads));
    }
    return;
  }
#pragma unroll 1
  for (unsigned at = threadIdx.x; at < count; at += blockDim.x) {
#pragma unroll
    for (unsigned input = 0; input < Job::inputs; ++input) {
      stage<Staging>(slot + input * length + at, from[input] + at);
    }
  }
}

/// Takes a thread's share of a staged tile through all its steps, and stores it.
template <repeated_job Job>
__device__ void repeat_on_tile(const float4* slot, float* to, unsigned count, unsigned repeats) {
  float4 values[Job::quads];
  float4 operands[Job::quads];
#pragma unroll
  for (unsigned quad = 0; quad < Job::quads; ++quad) {
    values[quad] = slot[quad_place(quad)];
    operands[quad] = slot[quad_place((Job::inputs - 1) * Job::quads + quad)];
  }

  const auto step = [&] {
#pragma unroll
    for (unsigned quad = 0; quad < Job::quads; ++quad) {
      const float4 v = values[quad];
      const float4 o = operands[quad];
      values[quad] = {Job::step(v.x, o.x), Job::step(v.y, o.y), Job::step(v.z, o.z),
                      Job::step(v.w, o.w)};
    }
  };
#pragma unroll 1
  for (; repeats >= repeat_tuning::unrolled; repeats -= repeat_tuning::unrolled) {
#pragma unroll
    for (unsigned turn = 0; turn < repeat_tuning::unrolled; ++turn) step();
  }
#pragma unroll 1
  for (; repeats > 0; --repeats) step();

  if (count == tile_length<Job>(blockDim.x)) {
#pragma unroll
    for (unsigned quad = 0; quad < Job::quads; ++quad) {
      reinterpret_cast<float4*>(to)[quad_place(quad)] = values[quad];
    }
    return;
  }
#pragma unroll
  for (unsigned quad = 0; quad < Job::quads; ++quad) {
    const unsigned at = 4 * quad_place(quad);
    if (at < count) to[at] = values[quad].x;
    if (at + 1 < count) to[at + 1] = values[quad].y;
    if (at + 2 < count) to[at + 2] = values[quad].z;
    if (at + 3 < count) to[at + 3] = values[quad].w;
  }
}

/// Tiles are dealt to the blocks in turn. Only the last one may be short.
struct tile_deal {
  unsigned last_round;
  unsigned last_block;
  unsigned last_count;
};

template <staging Staging, repeated_job Job>
__global__ void __launch_bounds__(Job::most_threads, 1024 / Job::most_threads)
    repeat_kernel(Job job, unsigned repeats, tile_deal deal) {
  extern __shared__ float4 repeat_slots[];
  const unsigned length = tile_length<Job>(blockDim.x);
  const std::size_t start = std::size_t{blockIdx.x} * length;
  const std::size_t stride = std::size_t{gridDim.x} * length;
  const unsigned short_tile = blockIdx.x == deal.last_block ? deal.last_round : ~0U;
  const auto count_of = [&](unsigned tile) {
    return tile == short_tile ? deal.last_count : length;
  };
  const auto slot_at = [&](unsigned slot) {
    return repeat_slots + slot * Job::inputs * Job::quads * blockDim.x;
  };
  for_each_tile<Staging, repeat_tuning::depth>(
      deal.last_round + (blockIdx.x <= deal.last_block ? 1 : 0),
      [&](unsigned tile, unsigned slot) {
        job.template stage<Staging>(&slot_at(slot)->x, start + tile * stride, count_of(tile));
      },
      [&](unsigned tile, unsigned slot) {
        float* const to = job.out.data() + (start + tile * stride);
        repeat_on_tile<Job>(slot_at(slot), to, count_of(tile), repeats);
      });
}

/// Without `blocks`, the grid fills the device at least once, if there are tiles enough.
template <staging Staging, repeated_job Job>
void launch_repeat(staged_launch<Staging> launch, const Job& job, unsigned repeats,
                   unsigned threads = Job::most_threads, std::optional<unsigned> blocks = {}) {
  const device_info& device = launch.device();
  const unsigned length = tile_length<Job>(threads);
  const std::size_t tiles = ceil_div(job.out.size(), length);
  const unsigned wave = device.multiprocessors * (device.threads_per_multiprocessor / threads);
  const auto each = std::clamp<std::size_t>(tiles / wave, 1, repeat_tuning::tiles_per_block);
  const unsigned grid = blocks ? *blocks : blocks_for(tiles, each);
  const tile_deal deal{.last_round = blocks_for(tiles, grid) - 1,
                       .last_block = static_cast<unsigned>((tiles - 1) % grid),
                       .last_count = static_cast<unsigned>(job.out.size() - (tiles - 1) * length)};

  constexpr int shared_each = repeat_tuning::depth * Job::inputs * Job::quads * sizeof(float4);
  const auto kernel = repeat_kernel<Staging, Job>;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             shared_each * Job::most_threads));
  kernel<<<grid, threads, shared_each * threads, launch.stream()>>>(job, repeats, deal);
}

/// The same steps on the CPU, in double. Element `i` starts as `start(i)`.
template <repeated_job Job, generator_of<float> Start>
void repeat_on_host(span<float> out, unsigned repeats, const Start& start,
                    span<const float> operand = {}) {
  constexpr std::size_t batch = 24;  // independent chains, as many as the vector registers hold
  parallel_for(out.size(), terms_per_thread / repeats, [&](std::size_t first, std::size_t last) {
    for (; first < last; first += batch) {
      const std::size_t count = std::min(batch, last - first);
      std::array<double, batch> values{};
      std::array<double, batch> operands{};
      for (std::size_t at = 0; at < count; ++at) {
        values[at] = start(first + at);
        if constexpr (Job::inputs > 1) operands[at] = operand[first + at];
      }
      for (unsigned turn = 0; turn < repeats; ++turn) {
        for (std::size_t at = 0; at < batch; ++at) values[at] = Job::step(values[at], operands[at]);
      }
      for (std::size_t at = 0; at < count; ++at) out[first + at] = static_cast<float>(values[at]);
    }
  });
}

/// Each step rounds once, a value no larger than the answer or than 1.
inline tolerance repeat_tolerance(unsigned repeats) {
  return {repeats * epsilon, repeats * epsilon};
}

}  // namespace tare::workloads::detail
