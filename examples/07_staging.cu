// One kernel body for both stagings. A `run` that is a template over `staged_launch` puts the
// workload under the async policies too, and `for_each_tile` keeps the next tile on its way.

#include <algorithm>

#include <tare/memory/tile_pipeline.cuh>
#include <tare/workload.cuh>

constexpr unsigned tile_size = 256;

/// Reverses each tile of `x`. A block takes every `gridDim.x`-th tile.
template <tare::staging Staging>
__global__ void reverse_kernel(const float* x, float* y, std::size_t tiles) {
  __shared__ float slots[2][tile_size];
  const auto mine = [](std::size_t turn) {
    return (turn * gridDim.x + blockIdx.x) * tile_size + threadIdx.x;
  };
  tare::for_each_tile<Staging, 2>(
      tare::ceil_div(tiles - blockIdx.x, gridDim.x),
      [&](std::size_t turn, unsigned slot) {
        tare::stage<Staging>(&slots[slot][threadIdx.x], x + mine(turn));
      },
      [&](std::size_t turn, unsigned slot) {
        y[mine(turn)] = slots[slot][tile_size - 1 - threadIdx.x];
      });
}

struct reverse_tiles {
  static constexpr auto name = "reverse_tiles";
  std::size_t tiles = 1 << 16;

  auto buffers() const {
    return std::tuple{tare::in<float>(tiles * tile_size), tare::out<float>(tiles * tile_size)};
  }
  tare::work work() const { return {.bytes = 8 * tiles * tile_size}; }

  template <tare::staging Staging>
  void run(tare::staged_launch<Staging> launch, tare::span<const float> x,
           tare::span<float> y) const {
    const auto blocks = std::min<std::size_t>(tiles, 8 * launch.device().multiprocessors);
    reverse_kernel<Staging><<<blocks, tile_size, 0, launch.stream()>>>(x.data(), y.data(), tiles);
  }
  void reference(tare::span<const float> x, tare::span<float> y) const {
    for (std::size_t i = 0; i < y.size(); ++i) y[i] = x[i ^ (tile_size - 1)];
  }
};

TARE_REGISTER(reverse_tiles, tare::policies<tare::standard, tare::async>)
    .axis("tiles", &reverse_tiles::tiles)
    .at_least(1);
