#pragma once

// An axis with its type erased, and how members of each type become one.

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tare/result/axis_value.hpp>
#include <tare/support/concepts.hpp>
#include <tare/support/error.hpp>

namespace tare {

/// 2^first to 2^last, as the values of an axis.
inline std::vector<std::uint64_t> powers_of_two(unsigned first, unsigned last) {
  std::vector<std::uint64_t> values;
  // One past 2^62 is enough for registration to refuse the range.
  for (unsigned power = first; power <= std::min(last, 63U); ++power) {
    values.push_back(std::uint64_t{1} << power);
  }
  return values;
}

/// The classes of `--size`.
inline constexpr std::array<std::string_view, 6> size_classes{"tiny",  "small", "medium",
                                                              "large", "super", "mega"};

template <class T>
concept enumeration = std::is_enum_v<T>;

template <class T>
concept arithmetic = std::is_arithmetic_v<T>;

namespace detail {

template <object T>
struct without_optional {
  using type = T;
};
template <object T>
struct without_optional<std::optional<T>> {
  using type = T;
};

/// A member may be a `std::optional`. Left empty, it is not an axis of the case.
template <object Member>
using value_of = typename without_optional<Member>::type;

template <class Member>
concept plain_axis = arithmetic<value_of<Member>> || std::same_as<value_of<Member>, std::string>;

struct axis {
  enum class kind : std::uint8_t { integer, real, flag, text, choice };

  std::string name;
  kind holds = kind::text;
  long double lowest = 0;
  long double highest = 0;
  std::vector<std::string> choices{};  ///< if not empty, the only values that it can take
  std::vector<axis_value> values{};    ///< those that run by default
  std::vector<axis_value> sizes{};     ///< one for each size class, or none
  std::string default_text{};          ///< if not empty, replaces `values`; as for `-a`
  bool tuning = false;
  std::string search_text{};  ///< if not empty, the values that a search tries; as for `-a`
  std::string zip{};          ///< axes that share this advance together
  /// Sets the member in a workload of the entry's type with this number. A type axis has none.
  std::function<void(std::size_t type, void* workload, const axis_value&)> assign{};
  /// Whether the member has this value, in a workload of the entry's first type.
  std::function<bool(void* workload, const axis_value&)> is_set_to{};

  [[nodiscard]] bool holds_numbers() const { return holds == kind::integer || holds == kind::real; }

  /// `said` is the text that gave the number.
  [[nodiscard]] axis_value checked(long double value, std::string_view said) const {
    const auto bound = [&](long double limit) {
      return holds == kind::real ? text::exact(static_cast<double>(limit))
                                 : std::to_string(static_cast<std::int64_t>(limit));
    };
    if (std::isnan(value) || value < lowest || value > highest) {
      throw input_error(text::in_quotes(said) + " does not fit: " + name + " runs from " +
                        bound(lowest) + " to " + bound(highest));
    }
    if (holds == kind::real) return static_cast<double>(value);
    if (value != std::round(value))
      throw input_error(text::in_quotes(said) + " is not a whole number");
    return static_cast<std::int64_t>(value);
  }

  /// Adds a value that runs by default, as one of the only values that the axis can take.
  void add_choice(const axis_value& value) {
    const std::string word = to_text(value);
    if (std::find(choices.begin(), choices.end(), word) != choices.end()) {
      throw input_error("two values of the axis " + text::in_quotes(name) + " are called " +
                        text::in_quotes(word) + "; a type gets another name from tare::type_name");
    }
    choices.push_back(word);
    values.push_back(value);
  }
};

template <plain_axis Value>
axis axis_of_type(const std::string& name) {
  axis made{.name = name};
  if constexpr (std::same_as<Value, bool>) {
    made.holds = axis::kind::flag;
  } else if constexpr (arithmetic<Value>) {
    made.holds = std::integral<Value> ? axis::kind::integer : axis::kind::real;
    made.lowest = std::numeric_limits<Value>::lowest();
    made.highest = std::numeric_limits<Value>::max();
    // Results hold integers as signed 64-bit numbers.
    if (std::integral<Value>) made.highest = std::min(made.highest, 0x1p63L - 1);
  }
  return made;
}

/// A value given in code, checked as one from the command line is.
template <object Given>
axis_value checked_value(const axis& target, const Given& value) {
  if constexpr (std::same_as<Given, float>) {
    return checked_value(target, as_typed(value));
  } else if constexpr (arithmetic<Given>) {
    if (target.holds == axis::kind::flag) return value != 0;
    return target.checked(static_cast<long double>(value), text::exact(static_cast<double>(value)));
  } else {
    return std::string(value);
  }
}

template <plain_axis Value>
Value from_axis_value(const axis_value& value) {
  if constexpr (std::same_as<Value, bool> || std::same_as<Value, std::string>) {
    return std::get<Value>(value);
  } else {
    return static_cast<Value>(
        std::get<std::conditional_t<std::integral<Value>, std::int64_t, double>>(value));
  }
}

}  // namespace detail
}  // namespace tare
