#pragma once

// The stages of the bitonic network, on the items that a thread holds in registers.

#include <concepts>
#include <cstdint>

#include <tare/workloads/sort/plan.hpp>

namespace tare::detail::sort {

template <sort_item Item, unsigned Size = strip_size<Item>>
using strip = Item[Size];

template <sort_item Item>
__device__ __forceinline__ void take_if(bool wanted, Item& mine, const Item& other) {
  mine.key = wanted ? other.key : mine.key;
  if constexpr (has_value<Item>) mine.value = wanted ? other.value : mine.value;
}

/// 1, in a form that the compiler cannot fold.
__device__ inline std::uint32_t opaque_one() { return gridDim.z; }

/// Whichever of `a` and `b` was not chosen, by multiply-adds, which leave the ALU free.
template <word Word>
__device__ __forceinline__ Word not_chosen(Word a, Word b, Word chosen) {
  const std::uint32_t minus_one = ~(opaque_one() >> 1U);
  Word other = 0;
#pragma unroll
  for (unsigned shift = 0; shift < top_bit<Word>; shift += 32) {
    const auto part = [shift](Word whole) { return static_cast<std::uint32_t>(whole >> shift); };
    other |= Word{part(chosen) * minus_one + (part(a) * opaque_one() + part(b))} << shift;
  }
  return other;
}

/// Puts the smaller key in `low`. Equal keys stay, so padding never takes a value's place.
/// `turn` counts the exchanges of a stage.
template <sort_item Item>
__device__ __forceinline__ void exchange(Item& low, Item& high, unsigned turn) {
  const Item a = low;
  const Item b = high;
  const bool swapped = as_signed(b.key) < as_signed(a.key);
  take_if(swapped, low, b);
  if (turn % 3 < tuning::sums_in_three(sizeof(Item))) {
    high.key = not_chosen(a.key, b.key, low.key);
    if constexpr (has_value<Item>) high.value = not_chosen(a.value, b.value, low.value);
  } else {
    take_if(swapped, high, a);
  }
}

/// The first `levels` levels of a sort of each `Length` items of a strip. There, Batcher's odd-even
/// merge does a bitonic merge's job with a fifth fewer exchanges.
template <unsigned Length, unsigned Level = 1, sort_item Item, unsigned Size>
__device__ __forceinline__ void sort_strip(strip<Item, Size>& items, unsigned levels = Length) {
  constexpr unsigned run = 1U << Level;
  unsigned turn = 0;
#pragma unroll
  for (unsigned stage = 1; stage <= Level; ++stage) {
    const unsigned apart = run >> stage;
#pragma unroll
    for (unsigned low = 0; low < Size; ++low) {
      const unsigned at = low % Length;
      const bool paired = at % run + apart < run && (stage == 1 || (at & apart) != 0);
      if (paired && at + apart < Length) exchange(items[low], items[low + apart], turn++);
    }
  }
  if constexpr (run < Length) {
    if (Level < levels) sort_strip<Length, Level + 1>(items, levels);
  }
}

/// The stage that halves each `run` items of a strip.
template <sort_item Item, unsigned Size>
__device__ __forceinline__ void strip_stage(strip<Item, Size>& items, unsigned run, bool mirrored) {
  const unsigned apart = run / 2;
#pragma unroll
  for (unsigned turn = 0; turn < Size / 2; ++turn) {
    const unsigned start = turn / apart * run;
    const unsigned at = turn % apart;
    exchange(items[start + at], items[start + (mirrored ? run - 1 - at : at + apart)], turn);
  }
}

/// The stages within each `Run` items of a strip. A run that cannot be halved is sorted outright.
template <unsigned Run, sort_item Item, unsigned Size>
__device__ __forceinline__ void merge_strip(strip<Item, Size>& items, bool mirrored) {
  if constexpr (Run % 2 != 0) {
    sort_strip<Run>(items);
  } else {
    // Two calls, so that each has its registers fixed at compile time.
    if (mirrored) {
      strip_stage(items, Run, true);
    } else {
      strip_stage(items, Run, false);
    }
    merge_strip<Run / 2>(items, false);
  }
}

template <sort_item Item>
__device__ __forceinline__ Item from_lane(Item mine, unsigned lane_mask) {
  mine.key = __shfl_xor_sync(~0U, mine.key, static_cast<int>(lane_mask));
  if constexpr (has_value<Item>) {
    mine.value = __shfl_xor_sync(~0U, mine.value, static_cast<int>(lane_mask));
  }
  return mine;
}

/// One side of an exchange between two lanes.
template <sort_item Item>
__device__ __forceinline__ void keep(Item& mine, Item other, bool smaller) {
  const bool less = as_signed(other.key) < as_signed(mine.key);
  // Both lanes must agree on equal keys, unless those cannot be told apart.
  const bool distinct = !has_value<Item> || other.key != mine.key;
  take_if((less == smaller) & distinct, mine, other);
}

/// The stage for the top bit of runs of 2^bits lanes, which hold consecutive strips.
template <bool Mirrored, sort_item Item, unsigned Size>
__device__ __forceinline__ void lane_stage(strip<Item, Size>& items, unsigned bits) {
  const unsigned apart = 1U << (bits - 1);
  const unsigned lane_mask = Mirrored ? 2 * apart - 1 : apart;
  const bool smaller = (threadIdx.x & apart) == 0;
#pragma unroll
  for (unsigned at = 0; at < (Size + 1) / 2; ++at) {  // a middle item is both, to no harm
    Item& front = items[at];
    Item& back = items[Size - 1 - at];
    const Item other_front = from_lane(front, lane_mask);
    const Item other_back = from_lane(back, lane_mask);
    keep(front, Mirrored ? other_back : other_front, smaller);
    keep(back, Mirrored ? other_front : other_back, smaller);
  }
}

/// The stages from `bits` down, where a run of 2^bits slots is two or more strips of a warp.
template <sort_item Item, unsigned Size>
__device__ __forceinline__ void merge_warp(strip<Item, Size>& items, unsigned bits, bool mirrored) {
  bits -= strip_bits<Item>;
  if (mirrored) lane_stage<true>(items, bits--);
#pragma unroll 1
  for (; bits > 0; --bits) lane_stage<false>(items, bits);
  merge_strip<Size>(items, false);
}

/// A strip whose slots are 2^step_bits apart, so that the stages for the bits above those lie
/// within it. Item `at` is in the slot `at * step` after `lower`, or after `upper` if it is on the
/// upper side of the first stage: a mirrored stage counts that side from the other end.
template <sort_item Item, std::unsigned_integral Slot>
struct spread_strip {
  __device__ spread_strip(Slot thread, unsigned step_bits, bool mirrored)
      : step(Slot{1} << step_bits),
        lower(((thread & ~(step - 1)) << strip_bits<Item>) | (thread & (step - 1))),
        upper(mirrored ? lower ^ (step - 1) : lower) {}

  Slot step;
  Slot lower;
  Slot upper;
};

}  // namespace tare::detail::sort
