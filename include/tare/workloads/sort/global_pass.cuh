#pragma once

// The stages that reach further than a tile, straight on global memory.

#include <cstddef>

#include <tare/workloads/sort/transfer.cuh>

namespace tare::detail::sort {

template <sort_item Item>
__device__ __forceinline__ void global_pass(const row_set<Item>& rows, unsigned block,
                                            unsigned bits, bool opens) {
  const std::size_t thread = std::size_t{block} * blockDim.x + threadIdx.x;
  const spread_strip<Item, std::size_t> spread(thread, bits - strip_bits<Item>, opens);
  if (rows.column(spread.lower) >= rows.row_size) return;
  const auto for_each_slot = [&](std::size_t step, const auto& visit) {
    constexpr unsigned side = strip_size<Item> / 2;
#pragma unroll
    for (unsigned first = 0; first < 2 * side; first += side) {
      const std::size_t start = (first == 0 ? spread.lower : spread.upper) + first * step;
      const std::size_t to_end = rows.row_size - min(rows.column(start), rows.row_size);
      const auto existing = static_cast<unsigned>(
          min((to_end + step - 1) >> (bits - strip_bits<Item>), std::size_t{side}));
      cursor<Item> next(rows, rows.index(start));
#pragma unroll
      for (unsigned at = 0; at < side; ++at, next.advance(step))
        visit(next, first + at, at < existing);
    }
  };
  strip<Item> items;

  for_each_slot(spread.step, [&](const cursor<Item>& from, unsigned at, bool exists) {
    from.template read<1>(0, exists, items + at);
  });
  recode(items, rows.code);
  merge_strip<strip_size<Item>>(items, opens);
  recode(items, rows.code.inverse());
  // Working the addresses out again is cheaper than keeping them, at two registers an item.
  for_each_slot(spread.step * opaque_one(), [&](const cursor<Item>& to, unsigned at, bool exists) {
    to.template write<1>(0, exists, items + at);
  });
}

}  // namespace tare::detail::sort
