#pragma once

// How a tile, the slots that one block holds, lies in shared memory and gets there and back.

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <tare/workloads/sort/transfer.cuh>

namespace tare::detail::sort {

/// The level after which `keys` keys are in order.
__device__ inline unsigned levels_for(unsigned keys) { return 32 - __clz(as_signed(keys - 1)); }

/// A block's strips of `Size` items in shared memory. Short strips have no gaps between them:
/// their lengths already spread them over the banks, or at worst two to a bank.
template <sort_item Item, unsigned Size>
struct shared_tile {
  Item* items;

  /// It is additive over slots that share no bit, and over whole strips.
  [[nodiscard]] __device__ static unsigned place(unsigned slot) {
    constexpr unsigned gap = Size == strip_size<Item> ? widest_access / sizeof(Item) : 0;
    return slot + slot / Size * gap;
  }

  __device__ __forceinline__ void put_strip(const strip<Item, Size>& from) const {
    packet<Size, Item>::store(items + place(threadIdx.x * Size), from);
  }
  __device__ __forceinline__ void get_strip(strip<Item, Size>& to) const {
    packet<Size, Item>::load(items + place(threadIdx.x * Size), to);
  }
};

/// Moves a warp's keys between global memory and the tile, with neighbouring lanes at neighbouring
/// keys. They are whole rows, or a part of one.
template <sort_item Item, unsigned Size>
class warp_window {
 public:
  /// `start` is the warp's first slot.
  __device__ warp_window(const row_set<Item>& rows, std::size_t start, shared_tile<Item, Size> tile)
      : rows_(rows),
        index_(rows.index(start)),
        tile_(tile),
        row_bits_(warp_bits<Item> - min(rows.levels, warp_bits<Item>)),
        width_(up_to(rows.column(start), rows.row_size)),
        count_(min(width_ << row_bits_, up_to(index_, rows.count))) {}

  [[nodiscard]] __device__ bool only_padding() const { return count_ == 0; }
  /// The level after which the warp's own keys are in order.
  [[nodiscard]] __device__ unsigned levels() const {
    return only_padding() ? 0 : levels_for(width_);
  }

  __device__ __forceinline__ void load() const {
    const bool moved = slot_by_slot([&]<unsigned Count, layout Layout>(route<Count, Layout> path) {
      const cursor<Item> from(rows_, index_ + lane_ * Count);
      strip<Item, Size> items;  // every load is in flight before the first is used
#pragma unroll
      for (unsigned at = 0; at < Size; at += Count) {
        const auto [offset, exists] = locate(path, at);
        from.template read<Count>(offset, exists, items + at);
      }
#pragma unroll
      for (unsigned at = 0; at < Size; at += Count) {
        packet<Count, Item>::store(place(lane_ * Count, at), items + at);
      }
    });
    if (moved) return;

    strip<Item, Size> padding;
    cursor<Item>(rows_, index_).template read<Size>(0, false, padding);
    tile_.put_strip(padding);
    __syncwarp();
    key_by_key([](const cursor<Item>& from, Item* slot) { from.fetch(slot); });
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }

  __device__ __forceinline__ void store() {
    // Working the addresses out again is cheaper than keeping those of the load.
    lane_ = (lane_ + opaque_one() - 1) % lanes;
    const bool moved = slot_by_slot([&]<unsigned Count, layout Layout>(route<Count, Layout> path) {
      const cursor<Item> to(rows_, index_ + lane_ * Count);
      strip<Item, Size> items;
#pragma unroll
      for (unsigned at = 0; at < Size; at += Count) {
        packet<Count, Item>::load(place(lane_ * Count, at), items + at);
      }
#pragma unroll
      for (unsigned at = 0; at < Size; at += Count) {
        const auto [offset, exists] = locate(path, at);
        to.template write<Count>(offset, exists, items + at);
      }
    });
    if (moved) return;

    key_by_key([](const cursor<Item>& to, const Item* slot) {
      Item one;
      packet<1, Item>::load(slot, &one);
      to.template write<1>(0, true, &one);
    });
  }

 private:
  static constexpr unsigned slots = lanes * Size;

  /// The earlier ones need less index arithmetic.
  enum class layout : std::uint8_t { no_padding, one_row, any };

  /// `Count` keys in each access.
  template <unsigned Count, layout Layout>
  struct route {};

  struct location {
    std::ptrdiff_t offset;  ///< from the lane's first key
    bool exists;
  };

  /// Calls `move` with the best route through all slots, if there is a cheap one.
  template <std::invocable<route<1, layout::one_row>> Move>
  [[nodiscard]] __device__ __forceinline__ bool slot_by_slot(const Move& move) const {
    if constexpr (Size % packet_size<Item> == 0) {
      if (rows_.in_packets) {
        if (count_ == slots) {
          move(route<packet_size<Item>, layout::no_padding>{});
        } else if (row_bits_ == 0) {
          move(route<packet_size<Item>, layout::one_row>{});
        } else {
          move(route<packet_size<Item>, layout::any>{});
        }
        return true;
      }
    }
    if (row_bits_ != 0) return false;
    move(route<1, layout::one_row>{});
    return true;
  }

  /// Calls `move` for each of a lane's keys and its slot, and spends nothing on padding.
  template <std::invocable<cursor<Item>, Item*> Move>
  __device__ __forceinline__ void key_by_key(const Move& move) const {
    cursor<Item> next(rows_, index_ + lane_);
#pragma unroll 4
    for (unsigned index = lane_; index < count_; index += lanes, next.advance(lanes)) {
      move(next, place(index + rows_.rows_in(index) * row_padding(), 0));
    }
  }

  template <unsigned Count, layout Layout>
  [[nodiscard]] __device__ location locate(route<Count, Layout> /*path*/, unsigned at) const {
    const unsigned first = lane_ * Count;
    if constexpr (Layout == layout::any) {
      const unsigned slot = at * lanes + first;
      const unsigned row = (slot << row_bits_) / slots;
      const unsigned index = slot - row * row_padding();
      return {static_cast<int>(index - first), index < min((row + 1) * width_, count_)};
    } else {
      return {at * lanes,
              Layout == layout::no_padding || as_signed(at * lanes) < as_signed(count_ - first)};
    }
  }

  /// Where the warp's slot `slot + at * lanes` is.
  [[nodiscard]] __device__ Item* place(unsigned slot, unsigned at) const {
    return tile_.items + tile_.place(threadIdx.x / lanes * slots + slot) + at * tile_.place(lanes);
  }
  [[nodiscard]] __device__ unsigned row_padding() const { return (slots >> row_bits_) - width_; }
  [[nodiscard]] __device__ static unsigned up_to(std::size_t from, std::size_t end) {
    return from < end ? static_cast<unsigned>(min(end - from, std::size_t{slots})) : 0;
  }

  const row_set<Item>& rows_;
  std::size_t index_;
  shared_tile<Item, Size> tile_;
  unsigned lane_ = threadIdx.x % lanes;
  unsigned row_bits_;  ///< the warp has slots for 2^row_bits_ rows
  unsigned width_;     ///< its keys in each row
  unsigned count_;     ///< its keys in all
};

}  // namespace tare::detail::sort
