#pragma once

// Every key type, in either direction, is sorted as signed words in ascending order.

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace tare {

enum class sort_order : std::uint8_t { ascending, descending };

/// Anything that can be moved as one word of four or eight bytes.
template <class T>
concept sort_value = std::is_trivially_copyable_v<T> && !std::is_const_v<T> &&
                     (sizeof(T) == 4 || sizeof(T) == 8) && std::alignment_of_v<T> == sizeof(T);

/// `float`, `double`, or an integer of 32 or 64 bits.
template <class T>
concept sort_key = sort_value<T> && std::is_arithmetic_v<T>;

namespace detail::sort {

template <class T>
concept word = std::same_as<T, std::uint32_t> || std::same_as<T, std::uint64_t>;

template <sort_value T>
using word_of = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <word Word>
inline constexpr unsigned top_bit = 8 * sizeof(Word) - 1;

template <word Word>
__host__ __device__ constexpr std::make_signed_t<Word> as_signed(Word bits) {
  return static_cast<std::make_signed_t<Word>>(bits);
}

/// Turns a key's bits into a word that ascends, as a signed number, in the order asked for.
template <word Word>
struct recoding {
  Word if_negative = 0;  ///< the bits to flip in a word whose top bit is set
  Word always = 0;       ///< the bits to flip after that

  [[nodiscard]] __host__ __device__ constexpr Word by_sign(Word bits) const {
    return bits ^ (static_cast<Word>(as_signed(bits) >> top_bit<Word>) & if_negative);
  }
  [[nodiscard]] constexpr Word operator()(Word bits) const { return by_sign(bits) ^ always; }
  [[nodiscard]] __host__ __device__ constexpr recoding inverse() const {
    return {if_negative, by_sign(always)};
  }
};

/// Reals follow IEEE totalOrder.
template <sort_key Key>
constexpr recoding<word_of<Key>> ranking(sort_order order) {
  using bits = word_of<Key>;
  const bits sign = bits{1} << top_bit<bits>;
  const bits reversal = order == sort_order::descending ? ~bits{0} : 0;
  return {std::floating_point<Key> ? ~sign : 0, (std::is_signed_v<Key> ? 0 : sign) ^ reversal};
}

}  // namespace detail::sort
}  // namespace tare
