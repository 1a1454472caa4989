#pragma once

// What a sort works on, and the kernels that it takes.
//
// Each row is thought of as padded to 2^levels slots with the largest word. Level k of the network
// merges sorted runs into runs of 2^k slots, in one stage for each slot bit from k - 1 down to 0.
// Its first stage is mirrored: it pairs slots from the two ends of a run, where the others pair
// slots that differ in one bit. So every exchange puts the smaller key in the lower slot, padding
// never moves, and it needs no memory.
//
// A thread holds a strip of consecutive slots. Where a warp holds whole rows with much padding,
// every strip leaves out its last slots, and the keys close up. That is the same network on shorter
// runs: a stage halves any even length, and the odd length that is left is sorted outright.

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <tare/cuda/launch.hpp>
#include <tare/workloads/sort/keys.hpp>
#include <tare/workloads/sort/tuning.hpp>

namespace tare::detail::sort {

inline constexpr unsigned lane_bits = 5;
inline constexpr unsigned lanes = 1U << lane_bits;
inline constexpr unsigned widest_access = 16;

struct no_value {};

template <class T>
concept payload = word<T> || std::same_as<T, no_value>;

/// A key with its value, in registers and in shared memory.
template <word Key, payload Value>
struct alignas(2 * std::max(sizeof(Key), sizeof(Value))) item {
  Key key;
  Value value;
};
template <word Key>
struct item<Key, no_value> {
  Key key;
  static constexpr no_value value{};
};

template <class T>
concept sort_item = word<decltype(T::key)> && payload<std::remove_const_t<decltype(T::value)>>;

template <sort_item Item>
using key_of = decltype(Item::key);
template <sort_item Item>
using value_of = std::remove_const_t<decltype(Item::value)>;
template <sort_item Item>
inline constexpr bool has_value = word<value_of<Item>>;

/// The items in a full strip, and the slot bits that they span.
template <sort_item Item>
inline constexpr unsigned strip_size = tuning::strip_bytes / sizeof(Item);
template <sort_item Item>
inline constexpr unsigned strip_bits = std::countr_zero(strip_size<Item>);

template <sort_item Item>
inline constexpr unsigned warp_bits = strip_bits<Item> + lane_bits;

/// The keys in one 16-byte access.
template <sort_item Item>
inline constexpr unsigned packet_size = widest_access / sizeof(key_of<Item>);

/// A gap after each full strip puts neighbouring threads' strips in different banks.
constexpr std::size_t shared_bytes(unsigned threads) {
  return std::size_t{threads} * (tuning::strip_bytes + widest_access);
}

template <sort_item Item>
struct row_set {
  using key = key_of<Item>;
  using value = value_of<Item>;

  row_set(key* all_keys, value* all_values, std::size_t key_count, std::size_t keys_a_row,
          recoding<key> ranking)
      : keys(all_keys),
        values(all_values),
        count(key_count),
        row_size(keys_a_row),
        levels(static_cast<unsigned>(std::bit_width((row_size - 1) | 1U))),
        in_packets(row_size % packet_size<Item> == 0 && is_aligned(keys) && is_aligned(values)),
        reciprocal(static_cast<unsigned>(ceil_div(std::size_t{1} << reciprocal_bits, row_size))),
        code(ranking),
        padding(code.inverse()(~key{0} >> 1U)) {}

  static bool is_aligned(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) % widest_access == 0;
  }

  [[nodiscard]] __host__ __device__ std::size_t column(std::size_t slot) const {
    return slot & ((std::size_t{1} << levels) - 1);
  }
  /// Where a slot is in `keys`, if it is not padding.
  [[nodiscard]] __host__ __device__ std::size_t index(std::size_t slot) const {
    return (slot >> levels) * row_size + column(slot);
  }
  /// `key_count / row_size`, where both are at most a warp's slots.
  [[nodiscard]] __host__ __device__ unsigned rows_in(unsigned key_count) const {
    return key_count * reciprocal >> reciprocal_bits;
  }

  static constexpr unsigned reciprocal_bits = 2 * warp_bits<Item>;

  key* keys;
  value* values;
  std::size_t count;
  std::size_t row_size;
  unsigned levels;
  bool in_packets;
  unsigned reciprocal;  ///< of `row_size`, in fixed point and rounded up
  recoding<key> code;
  key padding;  ///< the key that sorts last
};

/// Calls `use` with the items in each thread's strip, as a constant.
template <std::size_t Choice = 0, sort_item Item,
          std::invocable<std::integral_constant<unsigned, strip_size<Item>>> Use>
auto with_strip_size(const row_set<Item>& rows, const Use& use) {
  constexpr unsigned size = tuning::strip_choices[Choice] / sizeof(Item);
  if constexpr (size < strip_size<Item>) {
    const bool holds = strip_bits<Item> <= rows.levels && rows.levels <= warp_bits<Item> &&
                       rows.row_size <= size << (rows.levels - strip_bits<Item>);
    if (!holds) return with_strip_size<Choice + 1>(rows, use);
  }
  return use(std::integral_constant<unsigned, size>{});
}

/// One kernel launch.
struct pass {
  enum class kind : std::uint8_t {
    tile,    ///< a block does every stage from `bits` down
    global,  ///< a thread does as many stages from `bits` down as its strip spans
  };

  kind runs;
  unsigned bits;  ///< it works within runs of 2^bits slots
  bool opens;     ///< it starts a level; a tile pass then does all lower levels first
  unsigned threads;
  unsigned blocks;
};

/// Calls `launch` for each pass, in order. `most_threads` is a power of two.
template <sort_item Item, std::invocable<const pass&> Launch>
void for_each_pass(const row_set<Item>& rows, unsigned most_threads, const Launch& launch) {
  const std::size_t strips = ceil_div(rows.count / rows.row_size << rows.levels, strip_size<Item>);
  const auto run = [&](pass::kind kind, unsigned bits, bool opens, unsigned threads) {
    launch(pass{kind, bits, opens, threads, blocks_for(strips, threads)});
  };
  const auto run_tiles = [&](unsigned bits, bool opens) {
    run(pass::kind::tile, bits, opens,
        std::max(tuning::fewest_threads, (1U << bits) / strip_size<Item>));
  };
  const auto tile_bits = static_cast<unsigned>(std::countr_zero(most_threads * strip_size<Item>));

  run_tiles(std::min(rows.levels, tile_bits), true);
  for (unsigned level = tile_bits + 1; level <= rows.levels; ++level) {
    unsigned bits = level;
    for (; bits > tile_bits; bits -= strip_bits<Item>) {
      run(pass::kind::global, bits, bits == level, tuning::global_threads);
    }
    run_tiles(bits, false);
  }
}

}  // namespace tare::detail::sort
