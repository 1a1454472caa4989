// The sort's device code, run on the host.

#include "emulated_gpu.hpp"
// The emulation must come first.

#include <cstdint>
#include <string>
#include <vector>

#include <tare/workloads/sort/global_pass.cuh>
#include <tare/workloads/sort/tile_pass.cuh>

#include "trial.hpp"

namespace {

namespace sort = tare::detail::sort;
using tare::sort_order;
using tare::test::trial_shape;

template <tare::sort_key Key, sort::payload Value>
void try_shape(const trial_shape& shape, unsigned most_threads = sort::tuning::fewest_threads) {
  using item = sort::item<sort::word_of<Key>, Value>;
  tare::test::trial<Key, std::conditional_t<sort::word<Value>, Value, std::uint32_t>> data(shape);
  const sort::row_set<item> rows(reinterpret_cast<sort::key_of<item>*>(&data.keys[shape.margin]),
                                 reinterpret_cast<Value*>(&data.values[shape.margin]),
                                 shape.count(), shape.row_size, sort::ranking<Key>(shape.order));
  sort::for_each_pass(rows, most_threads, [&](const sort::pass& next) {
    std::vector<item> tile(sort::shared_bytes(next.threads) / sizeof(item));
    tare::test::run_grid(next.blocks, next.threads, [&] {
      if (next.runs == sort::pass::kind::tile) {
        sort::with_strip_size(rows, [&](auto size) {
          sort::tile_pass<size()>(rows, blockIdx.x, next.bits, next.opens, tile.data());
        });
      } else {
        sort::global_pass(rows, blockIdx.x, next.bits, next.opens);
      }
    });
  });
  data.check(sort::word<Value>);
}

sort::row_set<sort::item<std::uint32_t, sort::no_value>> one_row(std::size_t row_size) {
  return {nullptr, nullptr, row_size, row_size, {}};
}

unsigned strip_for(std::size_t row_size) {
  return sort::with_strip_size(one_row(row_size), [](unsigned size) { return size; });
}

std::string passes_for(std::size_t row_size) {
  std::string listed;
  sort::for_each_pass(one_row(row_size), 512, [&](const sort::pass& next) {
    listed += (next.runs == sort::pass::kind::tile ? " t" : " g") + std::to_string(next.bits);
  });
  return listed;
}

}  // namespace

TEST_CASE("rows within a thread, a warp and a block are sorted, and nothing round them changes") {
  for (const std::size_t row_size : {1U, 2U, 3U, 8U, 31U, 32U, 36U, 100U, 513U, 1024U, 3000U}) {
    try_shape<float, sort::no_value>({.rows = 700 / row_size + 1, .row_size = row_size});
  }
  try_shape<float, sort::no_value>({.rows = 3, .row_size = 128, .margin = 1});
  try_shape<float, sort::no_value>({.rows = 1, .row_size = 9000}, sort::tuning::most_threads);
}

TEST_CASE("rows are sorted on both sides of each change of strip") {
  for (std::size_t eighth = 2; eighth <= 128; eighth *= 2) {
    for (std::size_t top = 4 * eighth; top <= 7 * eighth; top += eighth) {
      for (const std::size_t row_size : {top, top + 1}) {
        const trial_shape shape{.rows = 1024 / row_size + 2, .row_size = row_size};
        try_shape<float, sort::no_value>(shape);
        if (eighth > 32) continue;
        try_shape<float, std::uint32_t>(shape);
        try_shape<double, std::uint64_t>(shape);
      }
    }
  }
}

TEST_CASE("rows within a warp take the shortest strip that holds them") {
  CHECK(strip_for(9) == 32);
  CHECK(strip_for(17) == 20);
  CHECK(strip_for(160) == 20);
  CHECK(strip_for(161) == 24);
  CHECK(strip_for(768) == 24);
  CHECK(strip_for(769) == 28);
  CHECK(strip_for(1000) == 32);
  CHECK(strip_for(1025) == 32);
}

TEST_CASE("rows longer than a tile are sorted") {
  try_shape<std::int32_t, sort::no_value>({2, 4100, sort_order::descending});
  try_shape<double, std::uint64_t>({1, 8193});  // its last level takes two global passes
}

TEST_CASE("values follow their keys, and padding takes none") {
  for (const sort_order order : {sort_order::ascending, sort_order::descending}) {
    try_shape<std::uint32_t, std::uint32_t>({5, 100, order});
    try_shape<float, std::uint32_t>({1, 601, order});
    try_shape<std::int64_t, std::uint64_t>({7, 22, order});
    try_shape<std::uint64_t, std::uint64_t>({2, 301, order});
  }
}

TEST_CASE("long rows take few passes") {
  CHECK(passes_for(16384) == " t14");
  CHECK(passes_for(65536) == " t14 g15 t10 g16 t11");
  CHECK(passes_for(1 << 20).ends_with(" g19 t14 g20 g15 t10"));
}
