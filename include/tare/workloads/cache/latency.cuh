#pragma once

// The time of one dependent load, by a pointer chase through a footprint's lines in random order.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <tuple>

#include <tare/device_data.cuh>
#include <tare/workloads/cache/footprint_size.hpp>
#include <tare/workloads/cache/pattern.hpp>
#include <tare/workloads/cache/tuning.hpp>
#include <tare/workloads/transfer/shuffle.hpp>

namespace tare::workloads::caches {

struct alignas(line_bytes) chain_link {
  std::size_t next;  ///< an address in global memory
};

/// The line that the chase visits at each place in its lap.
using chain_order = workloads::detail::window_shuffle;

/// What the chase writes.
enum chase_field : std::size_t { chase_checksum, chase_cycles, chase_nanoseconds, chase_fields };

namespace detail {

inline constexpr unsigned warming_threads = 1024;

/// One load from global memory, and nothing else.
__device__ inline std::size_t follow(std::size_t link) {
  return static_cast<const chain_link*>(__cvta_global_to_generic(link))->next;
}

template <int Instance = 0>
__global__ void link_chain(span<chain_link> chain, chain_order order) {
  const std::size_t at = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at >= chain.size()) return;
  chain[order(at)].next = __cvta_generic_to_global(&chain[order((at + 1) % chain.size())]);
}

/// One block. L1 does not outlive a launch, so the kernel warms the caches and times itself.
template <int Instance = 0>
__global__ void __launch_bounds__(warming_threads)
    chase(span<const chain_link> chain, chain_order order, std::size_t hops,
          span<std::uint64_t> found) {
  // A lap in the chain's own order leaves the caches as an endless chase would, far sooner.
  std::size_t seen = 0;
#pragma unroll 4
  for (std::size_t at = threadIdx.x; at < chain.size(); at += warming_threads) {
    seen |= chain[order(at)].next;
  }
  if (__syncthreads_or(seen != 0) == 0 || threadIdx.x != 0) return;

  auto link = __cvta_generic_to_global(&chain[order(0)]);
  std::uint64_t sum = 0;
  const std::uint64_t start = device_nanoseconds();
  const auto start_cycle = clock64();
#pragma unroll 16
  for (auto left = static_cast<unsigned>(hops); left > 0; --left) {
    link = follow(link);
    sum += link;
  }
  // The store waits for the last hop, so the clocks are read after it.
  found[chase_checksum] = sum - hops * __cvta_generic_to_global(chain.data()) + hops;
  found[chase_cycles] = clock64() - start_cycle;
  found[chase_nanoseconds] = device_nanoseconds() - start;
}

}  // namespace detail

struct latency : footprint_size {
  static constexpr auto name = "latency";
  static constexpr bool life_cycle = false;
  static constexpr bool warm_cache = true;

  std::size_t hops = tuning::hops;
  std::size_t lines = 1;

  void prepare() { lines = pieces({}, line_bytes); }
  void prepare_device(const device_info& device) { lines = pieces(device, line_bytes); }

  /// The chain holds addresses, so it is made where it is read.
  [[nodiscard]] auto buffers() const {
    const auto link = [order = order()](launch on, span<chain_link> chain) {
      detail::
          link_chain<<<blocks_for(chain.size(), block_threads), block_threads, 0, on.stream()>>>(
              chain, order);
    };
    return std::tuple{device_in<chain_link>(lines, filled_by(link)).named("the chain"),
                      out<std::uint64_t>(chase_fields)};
  }

  void run(launch on, span<const chain_link> chain, span<std::uint64_t> found) const {
    detail::chase<<<1, detail::warming_threads, 0, on.stream()>>>(chain, order(), hops, found);
  }

  /// The checksum adds, for each hop, 1 and the offset at which it lands.
  void verify(span<const std::uint64_t> found) const {
    const chain_order line_at = order();
    std::uint64_t sum = 0;
    for (std::size_t hop = 1; hop <= hops; ++hop) sum += 1 + line_at(hop % lines) * line_bytes;
    if (found[chase_checksum] != sum)
      fail_at("the chase's checksum", 0, sum, found[chase_checksum]);
  }

  [[nodiscard]] value_list values(span<const std::uint64_t> found) const {
    const auto each = [&](chase_field total) {
      return static_cast<double>(found[total]) / static_cast<double>(hops);
    };
    return {{.name = "footprint", .amount = static_cast<double>(lines * line_bytes), .unit = "B"},
            {.name = "cycles", .amount = each(chase_cycles), .unit = "cycles"},
            {.name = "nanoseconds", .amount = each(chase_nanoseconds), .unit = "ns"}};
  }

 private:
  [[nodiscard]] chain_order order() const { return {0, lines, lines}; }
};

}  // namespace tare::workloads::caches
