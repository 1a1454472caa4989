#pragma once

// What tare knows of a buffer's element type: how to draw one at random and how to compare two.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include <tare/cuda/random.hpp>
#include <tare/support/error.hpp>
#include <tare/support/text.hpp>

// Declared only: their headers are slow to compile, and a workload that uses them has them.
struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace tare {

/// A value passes within `absolute + relative * |expected|`.
struct tolerance {
  double absolute = 0;
  double relative = 0;
};

template <class T>
concept element = std::is_trivially_copyable_v<T> && !std::is_const_v<T>;

template <class T>
concept real = std::floating_point<T> || std::same_as<T, __half> || std::same_as<T, __nv_bfloat16>;

template <class T>
concept scalar = real<T> || std::integral<T>;

namespace detail {

template <class T>
concept has_x_and_y = scalar<decltype(T::x)> && std::same_as<decltype(T::x), decltype(T::y)>;

template <has_x_and_y T>
inline constexpr std::size_t like_members = 2 + requires {
  requires std::same_as<decltype(T::x), decltype(T::z)>;
} + requires { requires std::same_as<decltype(T::x), decltype(T::w)>; };

/// `float4`, `int2` and their like: nothing but two to four scalars of one type.
template <class T>
concept scalar_vector = has_x_and_y<T> && (sizeof(T) == like_members<T> * sizeof(T::x));

template <element T>
struct lane {
  using type = T;
};
template <element T>
  requires scalar_vector<T>
struct lane<T> {
  using type = decltype(T::x);
};

/// The unit in which a buffer of `T` is drawn and compared.
template <element T>
using lane_of = typename lane<T>::type;

template <element T>
inline constexpr std::size_t lanes_of = 1;
template <element T>
  requires scalar_vector<T>
inline constexpr std::size_t lanes_of<T> = like_members<T>;

template <real T>
double as_double(T value) {
  if constexpr (std::floating_point<T>) {
    return static_cast<double>(value);
  } else {
    return static_cast<float>(value);
  }
}

template <element T>
std::string value_text(const T& value) {
  if constexpr (real<T>) {
    return text::exact(as_double(value));
  } else if constexpr (std::integral<T>) {
    return std::to_string(+value);
  } else {
    return "a value";
  }
}

}  // namespace detail

/// A scalar, or a vector of scalars such as `float4`.
template <class T>
concept numeric = element<T> && scalar<detail::lane_of<T>>;

/// A few units in the last place for the short formats, and room for a short sum in the long ones.
template <element T>
constexpr tolerance default_tolerance() {
  using lane = detail::lane_of<T>;
  if (std::same_as<lane, __nv_bfloat16>) return {1.6e-2, 1.6e-2};
  if (std::same_as<lane, __half>) return {2e-3, 2e-3};
  if (std::same_as<lane, float>) return {1e-5, 1e-5};
  if (real<lane>) return {1e-12, 1e-12};
  return {};
}

/// The default input: reals in [-1, 1), integers from 0 to 7.
template <scalar T>
T random_value(std::uint64_t seed, std::uint64_t index) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(random_bits(seed, index) >> (std::same_as<T, bool> ? 63U : 61U));
  } else if constexpr (sizeof(T) >= sizeof(double)) {
    return random_real<double>(seed, index);
  } else if constexpr (std::same_as<T, float>) {
    return random_real<float>(seed, index);
  } else {
    // Steps of 2^-7 are exact in both 16-bit formats, so nothing rounds up to 1.
    return static_cast<T>(std::floor(random_real<float>(seed, index) * 128) / 128);
  }
}

/// False if either is not finite.
inline bool is_near(double expected, double actual, tolerance allowed) {
  return std::isfinite(expected) &&
         std::abs(actual - expected) <= allowed.absolute + allowed.relative * std::abs(expected);
}

/// Fails the case for a wrong element. `what` names the buffer.
template <element Expected, element Actual>
[[noreturn]] void fail_at(const std::string& what, std::size_t index, const Expected& expected,
                          const Actual& actual) {
  fail("wrong answer in " + what + " at index " + std::to_string(index) + ": expected " +
       detail::value_text(expected) + ", actual " + detail::value_text(actual));
}

/// For a workload's `verify`: fails the case unless `actual` is near `expected`.
inline void expect_near(const char* what, std::size_t index, double expected, double actual,
                        tolerance allowed) {
  if (!is_near(expected, actual, allowed)) fail_at(what, index, expected, actual);
}

}  // namespace tare
