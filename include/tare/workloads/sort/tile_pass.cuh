#pragma once

// The stages within a tile: the slots that one block holds.

#include <cstddef>

#include <tare/workloads/sort/warp_window.cuh>

namespace tare::detail::sort {

/// Does the top stages from `bits` down on the tile itself, and returns the bits that are left.
/// Each `bits` has its own copy of the code, in which places are constant offsets.
template <unsigned Bits = tuning::fewest_shared_bits, sort_item Item, unsigned Size>
__device__ __forceinline__ unsigned merge_shared(shared_tile<Item, Size> tile, unsigned bits,
                                                 bool mirrored) {
  if constexpr ((1U << Bits) < tuning::most_threads * strip_size<Item>) {
    if (bits > Bits) return merge_shared<Bits + 1>(tile, bits, mirrored);
  }
  // Lanes take neighbouring slots, which are in different banks.
  constexpr unsigned left = Bits > warp_bits<Item> ? Bits - strip_bits<Item> : lane_bits;
  const spread_strip<Item, unsigned> spread(threadIdx.x, left, mirrored);
  const auto held = [&](unsigned at) {
    const bool upper = (at >> (Bits - left - 1)) % 2 != 0;
    return tile.items + tile.place(upper ? spread.upper : spread.lower) +
           at * tile.place(spread.step);
  };
  strip<Item> items;
#pragma unroll
  for (unsigned at = 0; at < strip_size<Item>; ++at) packet<1, Item>::load(held(at), items + at);
  merge_strip<1U << (Bits - left)>(items, mirrored);
#pragma unroll
  for (unsigned at = 0; at < strip_size<Item>; ++at) packet<1, Item>::store(held(at), items + at);
  return left;
}

/// The stages from `bits` down, on the strips of a block. A warp that holds only padding still
/// takes its share of the rounds on the tile.
template <sort_item Item, unsigned Size>
__device__ __forceinline__ void merge_tile(strip<Item, Size>& items, shared_tile<Item, Size> tile,
                                           unsigned bits, bool mirrored, bool only_padding) {
  if (bits >= tuning::fewest_shared_bits) {
    const auto wait = [](unsigned reach) {
      reach > warp_bits<Item> ? __syncthreads() : __syncwarp();
    };
    tile.put_strip(items);
    wait(bits);
#pragma unroll 1
    do {
      const unsigned left = merge_shared(tile, bits, mirrored);
      wait(bits);
      bits = left;
      mirrored = false;
    } while (bits >= tuning::fewest_shared_bits);
    tile.get_strip(items);
  }
  if (!only_padding) merge_warp(items, bits, mirrored);
}

template <unsigned Size, sort_item Item>
__device__ __forceinline__ void tile_pass(const row_set<Item>& rows, unsigned block, unsigned bits,
                                          bool opens, Item* shared) {
  const std::size_t start = std::size_t{block} * blockDim.x * strip_size<Item>;
  if (rows.column(start) >= rows.row_size) return;
  if (opens) {  // the last tile of a long row may hold few keys
    bits = levels_for(
        static_cast<unsigned>(min(rows.row_size - rows.column(start), std::size_t{1} << bits)));
  }
  // The shuffle tells the compiler that the lanes agree, so it keeps one window for the warp.
  const unsigned warp = __shfl_sync(~0U, threadIdx.x / lanes, 0);
  const shared_tile<Item, Size> tile{shared};
  warp_window<Item, Size> window(rows, start + (warp << warp_bits<Item>), tile);
  strip<Item, Size> items;

  window.load();
  __syncwarp();
  tile.get_strip(items);
  recode(items, rows.code);

  if (opens && !window.only_padding()) sort_strip<Size>(items, window.levels());
#pragma unroll 1
  for (unsigned level = opens ? strip_bits<Item> + 1 : bits; level <= bits; ++level) {
    if (opens && level > window.levels() && level <= warp_bits<Item>) continue;
    if constexpr (Size == strip_size<Item>) {
      merge_tile(items, tile, level, opens, window.only_padding());
    } else {
      merge_warp(items, level, true);
    }
  }
  if (window.only_padding()) return;

  recode(items, rows.code.inverse());
  tile.put_strip(items);
  __syncwarp();
  window.store();
}

}  // namespace tare::detail::sort
