#pragma once

// A ratio, its interval and its verdict as cells of a table.

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <tare/stats/ratio.hpp>
#include <tare/support/text.hpp>

namespace tare::report {

inline std::string ratio_digits(double value) {
  return value >= 0.1 && value < 100 ? text::fixed(value, 3) : text::significant(value, 4);
}

/// `1.024 to 1.038`; empty where there is no interval.
inline std::string range_text(const stats::estimate& ratio) {
  if (!ratio.low || !ratio.high) return "";
  return ratio_digits(*ratio.low) + " to " + ratio_digits(*ratio.high);
}

/// Three cells: `1.031`, `1.024 to 1.038` and `slower`. Where it cannot tell, the last gives the
/// `smallest` change that would have been seen.
inline std::vector<std::string> ratio_cells(const stats::estimate& ratio, stats::verdict verdict,
                                            std::optional<double> smallest) {
  std::string said = name_of(verdict);
  if (verdict == stats::verdict::cannot_tell) {
    said += smallest ? " under " + text::percent(*smallest) : " at any size";
  }
  return {std::isfinite(ratio.median) ? ratio_digits(ratio.median) : "", range_text(ratio), said};
}

}  // namespace tare::report
