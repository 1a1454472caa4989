// The workloads of the cache study.

#include <cstddef>

#include <tare/workloads/cache/latency.cuh>
#include <tare/workloads/cache/published.cuh>
#include <tare/workloads/cache/sweeps.cuh>

namespace {

using namespace tare::workloads::caches;

using int_types = tare::types<int, int2, int4>;

constexpr std::size_t largest_count = 1 << 22;  // a round's offsets must fit 31 bits
constexpr double most_bytes = 0x1p40;
constexpr double most_times_l2 = 1 << 16;

/// So `-a` with either axis replaces both parts of a sweep.
bool is_sized_once(const footprint_size& size) { return !size.bytes || !size.times_l2; }

}  // namespace

TARE_REGISTER(cache, int_types)
    .axis("access", &traffic::access,
          {{"read", access_kind::read}, {"read_write", access_kind::read_write}})
    .axis("path", &traffic::path,
          {{"l1", load_path::l1}, {"l2", load_path::l2}, {"texture", load_path::texture}})
    .axis("step", &cache_shape::step, {1, 1,  1,  1,  1,  1,  2,  3,  4,  5,  6,  7,  8,
                                       9, 10, 11, 12, 13, 14, 15, 16, 20, 24, 32, 48, 64})
    .at_least(1)
    .at_most(largest_count)
    .axis("clamp", &cache_shape::clamp, {512, 1024, 2048, 4096, 8192, 0, 0, 0, 0, 0, 0, 0, 0,
                                         0,   0,    0,    0,    0,    0, 0, 0, 0, 0, 0, 0, 0})
    .at_most(0x1p32)
    .zip({"step", "clamp"})
    .axis("blocks", &cache_shape::blocks)
    .at_least(1)
    .at_most(largest_count)
    .axis("rounds", &cache_shape::rounds)
    .at_least(1)
    .at_most(largest_count)
    .where([](const auto& point) {
      return point.access == access_kind::read || (point.step != 48 && point.step != 64);
    });

TARE_REGISTER(footprint)
    .axis("bytes", &footprint_size::bytes)
    .at_least(1)
    .at_most(most_bytes)
    .axis("times_l2", &footprint_size::times_l2)
    .at_least(0)
    .at_most(most_times_l2)
    .where(&is_sized_once);

TARE_REGISTER(latency)
    .axis("bytes", &footprint_size::bytes)
    .at_least(1)
    .at_most(most_bytes)
    .axis("times_l2", &footprint_size::times_l2)
    .at_least(0)
    .at_most(most_times_l2)
    .axis("hops", &latency::hops)
    .at_least(1)
    .at_most(1 << 20)
    .where(&is_sized_once);

TARE_REGISTER(strided, int_types)
    .axis("stride", &stride_shape::stride, tare::powers_of_two(0, 7))
    .at_least(1)
    .at_most(1 << 16);
