#pragma once

// How a workload declares its buffers.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <tare/measure/element.hpp>
#include <tare/support/concepts.hpp>
#include <tare/support/parallel.hpp>

namespace tare {

enum class role : std::uint8_t {
  in,       ///< only read
  out,      ///< only written; poisoned before the checked run
  inout,    ///< restored before every sample
  scratch,  ///< uninitialised device memory under every policy; never checked
};

/// Made by `in`, `out`, `inout` and `scratch`.
template <role Role, element T>
struct buffer {
  std::size_t count = 0;
  /// Writes all `count` inputs. The seed is the buffer's place in the workload's list.
  std::function<void(T*, std::uint64_t seed)> source{};
  tolerance allowed = default_tolerance<T>();
  bool non_finite = false;
  std::string name{};

  /// Sets the tolerance of the check.
  buffer within(tolerance limit) && {
    allowed = limit;
    return std::move(*this);
  }
  /// Lets a NaN or an infinity pass where the reference has the same.
  buffer expecting_non_finite() && {
    non_finite = true;
    return std::move(*this);
  }
  /// Names the buffer in the reason of a failed case.
  buffer named(std::string text) && {
    name = std::move(text);
    return std::move(*this);
  }
};

template <class T>
concept element_or_void = std::is_void_v<T> || element<T>;

template <class F, class T>
concept generator_of = std::is_invocable_r_v<T, const F&, std::size_t>;

namespace detail {

inline constexpr std::size_t elements_per_thread = std::size_t{1} << 17U;

template <element T, generator_of<T> Generator>
void generate(T* data, std::size_t count, const Generator& value_at) {
  parallel_for(count, elements_per_thread, [&](std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      data[index] = static_cast<T>(value_at(index));
    }
  });
}

template <role Role, numeric T>
buffer<Role, T> random_buffer(std::size_t count) {
  using lane = lane_of<T>;
  return {count, [count](T* data, std::uint64_t seed) {
            generate(reinterpret_cast<lane*>(data), count * lanes_of<T>,
                     [seed](std::size_t index) { return random_value<lane>(seed, index); });
          }};
}

template <role Role, element T, generator_of<T> Generator>
buffer<Role, T> generated_buffer(std::size_t count, const Generator& value_at) {
  return {count, [=](T* data, std::uint64_t) { generate(data, count, value_at); }};
}

/// `T` is the buffer's element, or void for the range's own. The range is copied, since it may be a
/// local of `buffers()`.
template <role Role, element_or_void T, existing_data Range>
auto copied_buffer(const Range& range) {
  using own = std::iter_value_t<decltype(std::begin(range))>;
  using value = std::conditional_t<std::is_void_v<T>, own, T>;
  const std::size_t count = std::size(range);
  const std::shared_ptr<value[]> kept(new value[count]);
  std::copy_n(std::begin(range), count, kept.get());
  return buffer<Role, value>{
      count, [=](value* data, std::uint64_t) { std::copy_n(kept.get(), count, data); }};
}

template <element T>
bool agrees(const T& expected, const T& actual, tolerance allowed, bool non_finite) {
  if constexpr (real<T>) {
    const double wanted = as_double(expected);
    const double got = as_double(actual);
    return is_near(wanted, got, allowed) ||
           (non_finite && (wanted == got || (std::isnan(wanted) && std::isnan(got))));
  } else if constexpr (std::integral<T>) {
    if (expected == actual) return true;
    const auto apart = static_cast<std::uint64_t>(std::max(expected, actual)) -
                       static_cast<std::uint64_t>(std::min(expected, actual));
    return static_cast<double>(apart) <=
           allowed.absolute + allowed.relative * std::abs(static_cast<double>(expected));
  } else if constexpr (std::equality_comparable<T>) {
    return expected == actual;
  } else {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the type offers nothing better
    return std::memcmp(&expected, &actual, sizeof(T)) == 0;
  }
}

/// A declared buffer with its type erased.
struct buffer_plan {
  tare::role role = role::in;
  std::size_t bytes = 0;
  unsigned char poison = 0;
  std::function<void(std::byte*)> generate{};
  /// Throws at the first element that disagrees.
  std::function<void(const std::byte* expected, const std::byte* actual)> compare{};

  [[nodiscard]] bool is_input() const { return role == role::in || role == role::inout; }
  [[nodiscard]] bool is_output() const { return role == role::out || role == role::inout; }
};

template <role Role, element T>
void compare_buffer(const buffer<Role, T>& declared, const std::byte* expected,
                    const std::byte* actual) {
  using lane = lane_of<T>;
  constexpr std::size_t lanes = lanes_of<T>;
  const auto* wanted = reinterpret_cast<const lane*>(expected);
  const auto* got = reinterpret_cast<const lane*>(actual);
  parallel_for(declared.count * lanes, elements_per_thread, [&](std::size_t at, std::size_t last) {
    for (; at < last; ++at) {
      if (agrees(wanted[at], got[at], declared.allowed, declared.non_finite)) continue;
      fail_at(declared.name, at / lanes, wanted[at], got[at]);
    }
  });
}

template <role Role, element T>
buffer_plan plan_buffer(buffer<Role, T> declared, std::size_t position) {
  // Far beyond any memory, and small enough that a sum of sizes cannot overflow.
  constexpr std::size_t largest = std::size_t{1} << 56U;
  if (declared.name.empty()) declared.name = "buffer " + std::to_string(position);
  // All ones is a NaN in every real format. For an integer it is -1, too likely an answer.
  buffer_plan plan{.role = Role,
                   .bytes = std::min(declared.count, largest / sizeof(T)) * sizeof(T),
                   .poison = real<lane_of<T>> ? 0xffU : 0xa5U};
  if constexpr (Role == role::in || Role == role::inout) {
    plan.generate = [source = declared.source, position](std::byte* data) {
      source(reinterpret_cast<T*>(data), position);
    };
  }
  if constexpr (Role == role::out || Role == role::inout) {
    plan.compare = [declared](const std::byte* expected, const std::byte* actual) {
      compare_buffer(declared, expected, actual);
    };
  }
  return plan;
}

}  // namespace detail

/// An input of seeded random values: reals in [-1, 1), integers from 0 to 7.
template <numeric T>
auto in(std::size_t count) {
  return detail::random_buffer<role::in, T>(count);
}
/// An input whose values are a function of the index. It is called from several threads.
template <element T, generator_of<T> Generator>
auto in(std::size_t count, const Generator& value_at) {
  return detail::generated_buffer<role::in, T>(count, value_at);
}
/// An input of existing data, which is copied.
template <element_or_void T = void, existing_data Range>
auto in(const Range& data) {
  return detail::copied_buffer<role::in, T>(data);
}

/// A buffer that the workload changes in place. Its first values are given as for `in`.
template <numeric T>
auto inout(std::size_t count) {
  return detail::random_buffer<role::inout, T>(count);
}
template <element T, generator_of<T> Generator>
auto inout(std::size_t count, const Generator& value_at) {
  return detail::generated_buffer<role::inout, T>(count, value_at);
}
template <element_or_void T = void, existing_data Range>
auto inout(const Range& data) {
  return detail::copied_buffer<role::inout, T>(data);
}

template <element T>
buffer<role::out, T> out(std::size_t count) {
  return {count};
}

template <element T = std::byte>
buffer<role::scratch, T> scratch(std::size_t count) {
  return {count};
}

}  // namespace tare
