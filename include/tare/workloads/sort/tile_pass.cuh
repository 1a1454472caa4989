#pragma once

// The stages within a tile: the slots that one block holds.

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <tare/workloads/sort/transfer.cuh>

namespace tare::detail::sort {

/// A block's slots in shared memory.
template <sort_item Item>
struct shared_tile {
  Item* items;

  /// It is additive over slots that share no bit.
  [[nodiscard]] __device__ static unsigned place(unsigned slot) {
    return slot + slot / strip_size<Item> * (widest_access / unsigned{sizeof(Item)});
  }

  __device__ __forceinline__ void put_strip(const strip<Item>& from) const {
    packet<strip_size<Item>, Item>::store(items + place(threadIdx.x * strip_size<Item>), from);
  }
  __device__ __forceinline__ void get_strip(strip<Item>& to) const {
    packet<strip_size<Item>, Item>::load(items + place(threadIdx.x * strip_size<Item>), to);
  }
};

/// Moves a warp's slots between global memory and the tile, with neighbouring lanes at
/// neighbouring keys. The slots are whole rows, or a part of one.
template <sort_item Item>
class warp_window {
 public:
  /// `start` is the warp's first slot.
  __device__ warp_window(const row_set<Item>& rows, std::size_t start)
      : from_(rows, rows.index(start)),
        in_packets_(rows.in_packets),
        shift_(min(rows.levels, warp_bits<Item>)),
        count_(up_to(rows.index(start), rows.count)),
        width_(min(count_, up_to(rows.column(start), rows.row_size))) {}

  [[nodiscard]] __device__ bool only_padding() const { return width_ == 0; }
  /// The level after which the warp's own keys are in order.
  [[nodiscard]] __device__ unsigned levels() const {
    return only_padding() ? 0 : 32 - __clz(width_ - 1);
  }

  __device__ __forceinline__ void load(shared_tile<Item> tile) const {
    by_best_route([&]<unsigned Count, layout Layout>(route<Count, Layout> path) {
      strip<Item> items;  // every load is in flight before the first is used
#pragma unroll
      for (unsigned at = 0; at < strip_size<Item>; at += Count) {
        const auto [offset, exists] = locate(path, at);
        from_.template read<Count>(offset, exists, items + at);
      }
#pragma unroll
      for (unsigned at = 0; at < strip_size<Item>; at += Count) {
        packet<Count, Item>::store(tile.items + place<Count>(at), items + at);
      }
    });
  }

  __device__ __forceinline__ void store(shared_tile<Item> tile) const {
    by_best_route([&]<unsigned Count, layout Layout>(route<Count, Layout> path) {
      strip<Item> items;
#pragma unroll
      for (unsigned at = 0; at < strip_size<Item>; at += Count) {
        packet<Count, Item>::load(tile.items + place<Count>(at), items + at);
      }
#pragma unroll
      for (unsigned at = 0; at < strip_size<Item>; at += Count) {
        const auto [offset, exists] = locate(path, at);
        from_.template write<Count>(offset, exists, items + at);
      }
    });
  }

 private:
  static constexpr unsigned slots = 1U << warp_bits<Item>;

  /// The earlier ones need less index arithmetic.
  enum class layout : std::uint8_t { no_padding, one_row, any };

  /// `Count` keys in each access.
  template <unsigned Count, layout Layout>
  struct route {};

  struct location {
    std::size_t offset;
    bool exists;
  };

  template <std::invocable<route<1, layout::any>> Move>
  __device__ __forceinline__ void by_best_route(const Move& move) const {
    if (in_packets_ && width_ == 1U << shift_ && count_ == slots) {
      move(route<packet_size<Item>, layout::no_padding>{});
    } else if (in_packets_) {
      move(route<packet_size<Item>, layout::any>{});
    } else if (shift_ == warp_bits<Item>) {
      move(route<1, layout::one_row>{});
    } else {
      move(route<1, layout::any>{});
    }
  }

  [[nodiscard]] __device__ static unsigned up_to(std::size_t from, std::size_t end) {
    return from < end ? static_cast<unsigned>(min(end - from, std::size_t{slots})) : 0;
  }

  template <unsigned Count>
  [[nodiscard]] __device__ static unsigned place(unsigned at) {
    return shared_tile<Item>::place(threadIdx.x / lanes * slots + threadIdx.x % lanes * Count) +
           shared_tile<Item>::place(at * lanes);
  }

  template <unsigned Count, layout Layout>
  [[nodiscard]] __device__ location locate(route<Count, Layout> /*path*/, unsigned at) const {
    const unsigned slot = at * lanes + threadIdx.x % lanes * Count;
    if constexpr (Layout == layout::any) {
      const unsigned column = slot & ((1U << shift_) - 1);
      const unsigned offset = (slot >> shift_) * width_ + column;
      return {offset, column < width_ && offset < count_};
    } else {
      return {slot, Layout == layout::no_padding || slot < width_};
    }
  }

  cursor<Item> from_;
  bool in_packets_;
  unsigned shift_;  ///< the slot bits of each row
  unsigned count_;  ///< keys before the last row's end
  unsigned width_;  ///< keys in each row
};

/// Does the top stages from `bits` down on the tile itself, and returns the bits that are left.
/// Each `bits` has its own copy of the code, in which places are constant offsets.
template <unsigned Bits = tuning::fewest_shared_bits, sort_item Item>
__device__ __forceinline__ unsigned merge_shared(shared_tile<Item> tile, unsigned bits,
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
  merge_strip<Bits - left>(items, mirrored);
#pragma unroll
  for (unsigned at = 0; at < strip_size<Item>; ++at) packet<1, Item>::store(held(at), items + at);
  return left;
}

/// The stages from `bits` down, on the strips of a block. A warp that holds only padding still
/// takes its share of the rounds on the tile.
template <sort_item Item>
__device__ __forceinline__ void merge_tile(strip<Item>& items, shared_tile<Item> tile,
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

template <sort_item Item>
__device__ __forceinline__ void tile_pass(const row_set<Item>& rows, unsigned block, unsigned bits,
                                          bool opens, shared_tile<Item> tile) {
  const std::size_t start = std::size_t{block} * blockDim.x * strip_size<Item>;
  if (rows.column(start) >= rows.row_size) return;
  // The shuffle tells the compiler that the lanes agree, so it keeps one window for the warp.
  const unsigned warp = __shfl_sync(~0U, threadIdx.x / lanes, 0);
  const warp_window<Item> window(rows, start + (warp << warp_bits<Item>));
  strip<Item> items;

  window.load(tile);
  __syncwarp();
  tile.get_strip(items);
  recode(items, rows.code);

  if (opens && !window.only_padding()) sort_strip(items, window.levels());
#pragma unroll 1
  for (unsigned level = opens ? strip_bits<Item> + 1 : bits; level <= bits; ++level) {
    if (opens && level > window.levels() && level <= warp_bits<Item>) continue;
    merge_tile(items, tile, level, opens, window.only_padding());
  }
  if (window.only_padding()) return;

  recode(items, rows.code.inverse());
  tile.put_strip(items);
  __syncwarp();
  window.store(tile);
}

}  // namespace tare::detail::sort
