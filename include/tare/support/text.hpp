#pragma once

// Numbers as text. Nothing here depends on the locale.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace tare::text {

/// The shortest text that reads back as the same double.
inline std::string exact(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

inline std::string fixed(double value, int decimals) {
  std::array<char, 352> digits{};  // the largest double has 309 digits
  const auto end =
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals);
  return {digits.data(), end.ptr};
}

inline std::string significant(double value, int count) {
  std::array<char, 32> digits{};
  const auto end =
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, count);
  return {digits.data(), end.ptr};
}

/// Three significant digits for a value from 1 to 1000; two decimals below, none above.
inline std::string rounded(double value) {
  const double size = std::abs(value);
  return fixed(value, (size < 99.95 ? 1 : 0) + (size < 9.995 ? 1 : 0));
}

/// `value` in the first of `units`, each `step` times the last, that keeps it under 1000.
inline std::string scaled(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  return rounded(value) + " " + *unit;
}

inline std::string time(double seconds) {
  return scaled(seconds * 1e9, 1000, {"ns", "µs", "ms", "s"});
}

inline std::string bytes(double count) {
  return scaled(count, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB"});
}

/// `count` significant digits (three or more), with an SI prefix from a million on: `715 G`.
inline std::string prefixed(double value, int count) {
  std::string plain = significant(value, count);
  if (!(std::abs(value) < 1e21)) return plain;
  // Rounded first, so that 999.9 M becomes 1 G and not 1e+03 M.
  std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (std::abs(value) < 1e6) return significant(value, std::max(count, 6));
  const char* prefix = "MGTPEZ";
  for (value /= 1e6; prefix[1] != 0 && std::abs(value) >= 1000; ++prefix) value /= 1000;
  return significant(value, count) + " " + *prefix;
}

inline std::string percent(double share, int decimals = 1) {
  return fixed(100 * share, decimals) + "%";
}

/// A count as people type it: powers of two past 65536 as `2^20`, others in full.
inline std::string count(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  if (value <= 65536 || !std::has_single_bit(bits)) return std::to_string(value);
  return "2^" + std::to_string(std::countr_zero(bits));
}

/// `1 copy`, `2 copies`
inline std::string counted(std::size_t count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

inline std::string in_quotes(std::string_view text) { return "'" + std::string(text) + "'"; }

inline std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ") {
  std::string joined;
  for (const auto& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

/// The parts between separators, without their surrounding white space.
inline std::vector<std::string> split(std::string_view text, char separator) {
  constexpr std::string_view blank = " \t\r\n";
  std::vector<std::string> parts;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t last = std::min(text.find(separator, first), text.size());
    std::string_view part = text.substr(first, last - first);
    part.remove_prefix(std::min(part.find_first_not_of(blank), part.size()));
    parts.emplace_back(part.substr(0, part.find_last_not_of(blank) + 1));
    first = last + 1;
  }
  return parts;
}

/// The columns that UTF-8 text takes, at one a character.
inline std::size_t width(std::string_view text) {
  std::size_t columns = 0;
  for (const char byte : text) columns += (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U;
  return columns;
}

}  // namespace tare::text
