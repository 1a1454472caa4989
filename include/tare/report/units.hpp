#pragma once

// A number in a unit, as text. A unit is its symbol, such as "s", "B/s" or "key/s".

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>

#include <tare/support/text.hpp>

namespace tare::report {

/// The multiples in which a unit is shown: `prefixes[i]` stands for `first` times `step` to the i.
struct unit_scale {
  double first = 1;
  double step = 1;
  std::span<const char* const> prefixes;
};

/// Times ("s", "s/key") run from ps to s, and "B" takes binary prefixes. "%", "x", "ns" and
/// "cycles" take none, and a clock ("Hz") is in MHz. Any other symbol takes SI prefixes.
inline unit_scale scale_of(const std::string& unit) {
  static constexpr std::array si{" n", " µ", " m", " ", " k", " M", " G", " T", " P", " E"};
  static constexpr std::array times{" p", " n", " µ", " m", " "};
  static constexpr std::array binary{" ", " Ki", " Mi", " Gi", " Ti", " Pi"};
  static constexpr std::array letters{"", "k", "M", "G", "T", "P", "E"};
  if (unit == "s" || unit.starts_with("s/")) return {1e-12, 1000, times};
  if (unit == "%" || unit == "x") return {1, 1, {letters.data(), 1}};
  if (unit.empty()) return {1, 1000, letters};
  if (unit == "ns" || unit == "cycles") return {1, 1, {binary.data(), 1}};
  if (unit == "Hz") return {1e6, 1, {&si[5], 1}};
  if (unit == "B") return {1, 1024, binary};
  return {1e-9, 1000, si};
}

/// Three digits: `65.9 µs`, `34.2 Mkey/s`, `0.97x`. With no unit, a whole number is written in full
/// and any other has seven digits.
inline std::string text_in(const std::string& unit, double value) {
  if (!std::isfinite(value)) return "";
  if (unit.empty()) {
    const bool whole = value == std::round(value) && std::abs(value) < 1e15;
    return whole ? text::fixed(value, 0) : text::prefixed(value, 7);
  }
  const unit_scale scale = scale_of(unit);
  if (value == 0 && scale.step > 1) return "0 " + unit;
  std::size_t at = 0;
  for (value /= scale.first; std::abs(value) >= 999.5 && at + 1 < scale.prefixes.size(); ++at) {
    value /= scale.step;
  }
  const bool lost = value != 0 && std::abs(value) < 0.0095;  // in two decimals
  return (lost ? text::significant(value, 2) : text::rounded(value)) + scale.prefixes[at] + unit;
}

inline std::string ratio_text(double ratio) { return text_in("x", ratio); }

}  // namespace tare::report
