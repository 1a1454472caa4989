#pragma once

// A ratio, its interval and its verdict as cells of a table.

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <tare/stats/ratio.hpp>
#include <tare/support/text.hpp>

namespace tare::report {

/// Three cells: `1.031`, `1.024 to 1.038` and `slower`. Where it cannot tell, the last gives the
/// `smallest` change that would have been seen.
inline std::vector<std::string> ratio_cells(const stats::estimate& ratio, stats::verdict verdict,
                                            std::optional<double> smallest) {
  const auto digits = [](double value) {
    return value >= 0.1 && value < 100 ? text::fixed(value, 3) : text::significant(value, 4);
  };
  std::string said = name_of(verdict);
  if (verdict == stats::verdict::cannot_tell) {
    said += smallest ? " under " + text::percent(*smallest) : " at any size";
  }
  return {std::isfinite(ratio.median) ? digits(ratio.median) : "",
          ratio.low && ratio.high ? digits(*ratio.low) + " to " + digits(*ratio.high) : "", said};
}

}  // namespace tare::report
