#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tare/support/text.hpp>
#include <tare/support/variant.hpp>

namespace tare {

/// One value of an axis. Enumerators and types are held by name.
using axis_value = std::variant<bool, std::int64_t, double, std::string>;

struct axis_setting {
  std::string name;
  axis_value value;
  bool tuning = false;  ///< the axis changes neither the inputs nor the answer
};

/// A real as an axis holds it. A `float` goes through its shortest text, so that 0.1f is 0.1.
template <std::floating_point Real>
double as_typed(Real value) {
  auto held = static_cast<double>(value);
  if constexpr (std::same_as<Real, float>) {
    std::array<char, 32> digits{};
    std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr, held);
  }
  return held;
}

inline std::optional<double> as_real(const axis_value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

/// The value in full, as files hold it.
inline std::string to_text(const axis_value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return text::exact(*real);
  return std::get<std::string>(value);
}

/// The value as people type it: `2^20`.
inline std::string short_text(const axis_value& value) {
  const auto* integer = std::get_if<std::int64_t>(&value);
  return integer != nullptr ? text::count(*integer) : to_text(value);
}

/// `name=value`, as `-a` reads it.
inline std::string to_text(const axis_setting& axis) {
  return axis.name + "=" + short_text(axis.value);
}

inline const axis_value* find_axis(const std::vector<axis_setting>& axes, std::string_view name) {
  for (const auto& axis : axes) {
    if (axis.name == name) return &axis.value;
  }
  return nullptr;
}

}  // namespace tare
