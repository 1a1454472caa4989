#pragma once

// The numbers and lists in which an NVBench suite writes its axes.

#include <tare/requirements.hpp>

#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace tare::front {

/// What a type axis can hold: any type, also `void` and those that are only declared.
template <class T>
concept axis_type = true;

template <class T>
concept range_number = std::is_arithmetic_v<T>;

template <class T>
concept axis_constant = std::integral<T> || std::is_enum_v<T>;

}  // namespace tare::front

namespace nvbench {

using int8_t = std::int8_t;
using int16_t = std::int16_t;
using int32_t = std::int32_t;
using int64_t = std::int64_t;
using uint8_t = std::uint8_t;
using uint16_t = std::uint16_t;
using uint32_t = std::uint32_t;
using uint64_t = std::uint64_t;
using float32_t = float;
using float64_t = double;

/// The types of one axis, or the one type from each axis that a benchmark's function is given.
template <tare::front::axis_type... Types>
struct type_list {};

/// An enumerator or an integer as a type, with a member `value`.
template <auto Value, tare::front::axis_constant T = decltype(Value)>
struct enum_type : std::integral_constant<T, Value> {};

/// A type axis of enumerators or integers.
template <auto... Values>
using enum_type_list = type_list<enum_type<Values>...>;

/// The values from `first` to `last`, both included, for a numeric axis. A real counts as `last`
/// if it is less than half a stride past it, so that rounding does not lose the end.
template <tare::front::range_number Given, tare::front::range_number Held = std::conditional_t<
                                               std::floating_point<Given>, float64_t, int64_t>>
std::vector<Held> range(Given first, Given last, Given stride = 1) {
  if (!(stride > 0)) throw std::invalid_argument("the stride of nvbench::range must be positive");
  std::vector<Held> values;
  if constexpr (std::floating_point<Given>) {
    // By sums, which give the same bits as NVBench: results are matched by these values.
    // NOLINTNEXTLINE(bugprone-float-loop-counter)
    for (Given value = first; value <= last + stride / 2; value += stride) {
      values.push_back(static_cast<Held>(value));
    }
  } else {
    for (Given value = first; value <= last; value = static_cast<Given>(value + stride)) {
      values.push_back(static_cast<Held>(value));
      if (last - value < stride) break;  // the next might overflow
    }
  }
  return values;
}

}  // namespace nvbench
