#pragma once

#include <algorithm>
#include <optional>

#include <tare/report/table.hpp>
#include <tare/result/case_result.hpp>

namespace tare::report::detail {

/// The lowest and the highest SM clock of some cases, in Hz.
struct clock_range {
  double low = 0;
  double high = 0;

  /// Whether they are more than 1% apart.
  [[nodiscard]] bool is_wide() const { return low < 0.99 * high; }
};

/// Empty if no case has a clock.
inline std::optional<clock_range> clocks_of(const case_list& cases) {
  std::optional<clock_range> range;
  for (const case_result* result : cases) {
    if (!result->kernel || !result->kernel->sm_clock_hz) continue;
    const double clock = *result->kernel->sm_clock_hz;
    const clock_range before = range.value_or(clock_range{clock, clock});
    range = clock_range{std::min(before.low, clock), std::max(before.high, clock)};
  }
  return range;
}

}  // namespace tare::report::detail
