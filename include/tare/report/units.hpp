#pragma once

// A number in a unit, as text. A unit is its symbol, such as "s", "B/s" or "key/s".

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

#include <tare/support/text.hpp>

namespace tare::report {

/// The multiples in which a unit is shown: `names[i]` stands for `first` times `step` to the i.
struct unit_scale {
  double first = 1;
  double step = 1;
  std::vector<std::string> names;
};

/// Times ("s", "s/key") run from ps to s, and "B" takes binary prefixes. "%", "x", "ns" and
/// "cycles" take none, and a clock ("Hz") is in MHz. Any other symbol takes SI prefixes.
inline unit_scale scale_of(const std::string& unit) {
  const auto with = [&](double first, double step, std::initializer_list<const char*> prefixes) {
    unit_scale scale{first, step, {}};
    for (const char* prefix : prefixes) scale.names.push_back(" " + (prefix + unit));
    return scale;
  };
  if (unit == "%" || unit == "x") return {1, 1, {unit}};
  if (unit.empty()) return {1, 1000, {"", "k", "M", "G", "T", "P", "E"}};
  if (unit == "ns" || unit == "cycles") return with(1, 1, {""});
  if (unit == "Hz") return with(1e6, 1, {"M"});
  if (unit == "s" || unit.starts_with("s/")) return with(1e-12, 1000, {"p", "n", "µ", "m", ""});
  if (unit == "B") return with(1, 1024, {"", "Ki", "Mi", "Gi", "Ti", "Pi"});
  return with(1e-9, 1000, {"n", "µ", "m", "", "k", "M", "G", "T", "P", "E"});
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
  for (value /= scale.first; std::abs(value) >= 999.5 && at + 1 < scale.names.size(); ++at) {
    value /= scale.step;
  }
  const bool lost = value != 0 && std::abs(value) < 0.0095;  // in two decimals
  return (lost ? text::significant(value, 2) : text::rounded(value)) + scale.names[at];
}

inline std::string ratio_text(double ratio) { return text_in("x", ratio); }

}  // namespace tare::report
