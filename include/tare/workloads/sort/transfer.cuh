#pragma once

// How items move between memory and registers.

#include <cuda_pipeline_primitives.h>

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
  template <bool Global = false>
  __device__ __forceinline__ static void store(T* address, const T* registers) {
    access moved[accesses];
    T whole[Count];
    __builtin_memset(whole, 0, bytes);
#pragma unroll
    for (unsigned at = 0; at < Count; ++at) assign(whole[at], registers[at]);
    __builtin_memcpy(moved, whole, bytes);
#pragma unroll
    for (unsigned at = 0; at < accesses; ++at) {
      access* const to = reinterpret_cast<access*>(address) + at;
#ifdef __NVCC__  // which splits some plain stores into words
      if constexpr (Global && sizeof(access) == widest_access) {
        __stwb(to, moved[at]);
        continue;
      }
#endif
      *to = moved[at];
    }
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
  __device__ __forceinline__ void read(std::ptrdiff_t offset, bool exists, Item* items) const {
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

  /// Starts to copy one item to shared memory, past the registers.
  __device__ __forceinline__ void fetch(Item* to) const {
    __pipeline_memcpy_async(&to->key, keys_, sizeof(*keys_));
    if constexpr (has_value<Item>) __pipeline_memcpy_async(&to->value, values_, sizeof(*values_));
  }

  template <unsigned Count>
  __device__ __forceinline__ void write(std::ptrdiff_t offset, bool exists,
                                        const Item* items) const {
    key_of<Item> keys[Count];
    [[maybe_unused]] value_of<Item> values[Count];
#pragma unroll
    for (unsigned at = 0; at < Count; ++at) {
      keys[at] = items[at].key;
      if constexpr (has_value<Item>) values[at] = items[at].value;
    }
    if (!exists) return;
    packet<Count, key_of<Item>>::template store<true>(keys_ + offset, keys);
    if constexpr (has_value<Item>) {
      packet<Count, value_of<Item>>::template store<true>(values_ + offset, values);
    }
  }

 private:
  key_of<Item>* keys_;
  value_of<Item>* values_;
  key_of<Item> padding_;
};

template <sort_item Item, unsigned Size>
__device__ __forceinline__ void recode(strip<Item, Size>& items, recoding<key_of<Item>> code) {
#pragma unroll
  for (unsigned at = 0; at < Size; ++at) items[at].key = code.by_sign(items[at].key);
  if (code.always == 0) return;
#pragma unroll
  for (unsigned at = 0; at < Size; ++at) items[at].key ^= code.always;
}

}  // namespace tare::detail::sort
