#pragma once

// How items move between memory and registers.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <tare/support/concepts.hpp>
#include <tare/workloads/sort/network.cuh>

namespace tare::detail::sort {

/// Copies all but the gap in an item of mixed widths, whose bytes would each take a register.
template <object T>
__device__ __forceinline__ void assign(T& to, const T& from) {
  if constexpr (sort_item<T>) {
    take_if(true, to, from);
  } else {
    to = from;
  }
}

/// Copies `Count` neighbours from or to memory, in accesses of up to 16 bytes.
template <unsigned Count, object T>
struct packet {
  static constexpr unsigned bytes = Count * sizeof(T);
  using access = std::conditional_t<bytes % 16 == 0, uint4,
                                    std::conditional_t<bytes == 8, uint2, std::uint32_t>>;
  static constexpr unsigned accesses = bytes / sizeof(access);

  __device__ __forceinline__ static void load(const T* address, T* registers) {
    access moved[accesses];
#pragma unroll
    for (unsigned at = 0; at < accesses; ++at)
      moved[at] = reinterpret_cast<const access*>(address)[at];
    T whole[Count];
    __builtin_memcpy(whole, moved, bytes);
#pragma unroll
    for (unsigned at = 0; at < Count; ++at) assign(registers[at], whole[at]);
  }
  __device__ __forceinline__ static void store(T* address, const T* registers) {
    access moved[accesses];
    T whole[Count];
    __builtin_memset(whole, 0, bytes);
#pragma unroll
    for (unsigned at = 0; at < Count; ++at) assign(whole[at], registers[at]);
    __builtin_memcpy(moved, whole, bytes);
#pragma unroll
    for (unsigned at = 0; at < accesses; ++at) reinterpret_cast<access*>(address)[at] = moved[at];
  }
};

/// The keys and values from some index on, in global memory.
template <sort_item Item>
class cursor {
 public:
  __device__ cursor(const row_set<Item>& rows, std::size_t index)
      : keys_(rows.keys + index),
        values_(has_value<Item> ? rows.values + index : nullptr),
        padding_(rows.padding) {}

  __device__ void advance(std::size_t count) {
    keys_ += count;
    if constexpr (has_value<Item>) values_ += count;
  }

  /// Items that do not exist are padding.
  template <unsigned Count>
  __device__ __forceinline__ void read(std::size_t offset, bool exists, Item* items) const {
    key_of<Item> keys[Count];
    [[maybe_unused]] value_of<Item> values[Count]{};
#pragma unroll
    for (auto& key : keys) key = padding_;
    if (exists) {
      packet<Count, key_of<Item>>::load(keys_ + offset, keys);
      if constexpr (has_value<Item>) packet<Count, value_of<Item>>::load(values_ + offset, values);
    }
#pragma unroll
    for (unsigned at = 0; at < Count; ++at) {
      items[at].key = keys[at];
      if constexpr (has_value<Item>) items[at].value = values[at];
    }
  }

  template <unsigned Count>
  __device__ __forceinline__ void write(std::size_t offset, bool exists, const Item* items) const {
    key_of<Item> keys[Count];
    [[maybe_unused]] value_of<Item> values[Count];
#pragma unroll
    for (unsigned at = 0; at < Count; ++at) {
      keys[at] = items[at].key;
      if constexpr (has_value<Item>) values[at] = items[at].value;
    }
    if (!exists) return;
    packet<Count, key_of<Item>>::store(keys_ + offset, keys);
    if constexpr (has_value<Item>) packet<Count, value_of<Item>>::store(values_ + offset, values);
  }

 private:
  key_of<Item>* keys_;
  value_of<Item>* values_;
  key_of<Item> padding_;
};

template <sort_item Item>
__device__ __forceinline__ void recode(strip<Item>& items, recoding<key_of<Item>> code) {
#pragma unroll
  for (unsigned at = 0; at < strip_size<Item>; ++at) items[at].key = code.by_sign(items[at].key);
  if (code.always == 0) return;
#pragma unroll
  for (unsigned at = 0; at < strip_size<Item>; ++at) items[at].key ^= code.always;
}

}  // namespace tare::detail::sort
