#pragma once

// The ratio of two times, and what may be said of it.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>

#include <tare/stats/median.hpp>

namespace tare::stats {

enum class verdict : std::uint8_t { slower, faster, cannot_tell, same };

inline const char* name_of(verdict found) {
  return std::array{"slower", "faster", "cannot tell", "same"}.at(static_cast<std::size_t>(found));
}

/// A change is past the threshold, with an interval that leaves out 1. Two times are the same only
/// if the whole interval is within the threshold.
inline verdict judge(const estimate& ratio, double threshold) {
  if (!ratio.low || !ratio.high) return verdict::cannot_tell;
  const double most = 1 + threshold;
  if (ratio.median > most && *ratio.low > 1) return verdict::slower;
  if (ratio.median < 1 / most && *ratio.high < 1) return verdict::faster;
  return *ratio.high <= most && *ratio.low >= 1 / most ? verdict::same : verdict::cannot_tell;
}

/// The smallest slowdown, as a share, that `judge` would call one with an interval this wide.
inline std::optional<double> smallest_visible_change(const estimate& ratio, double threshold) {
  if (!ratio.low || *ratio.low <= 0) return std::nullopt;
  return std::max(threshold, ratio.median / *ratio.low - 1);
}

/// How many standard deviations each of `count` intervals must reach to either side, for all of
/// them to hold at once 95% of the time (Bonferroni): 1.96 for one.
inline double reach_for(std::size_t count) {
  const double miss = 0.05 / static_cast<double>(std::max<std::size_t>(count, 1));
  double low = 0;
  double high = 10;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) > miss ? low : high) = middle;
  }
  return high;
}

/// A time from one run, with the standard deviation that it has from run to run, as a share of it.
struct noisy_time {
  double time = 0;
  double noise = 0;
};

/// `after` over `before`. Unless both are positive there is no interval.
inline estimate ratio_of(const noisy_time& before, const noisy_time& after, double reach) {
  const double ratio = after.time / before.time;
  const double factor = std::exp(reach * std::hypot(before.noise, after.noise));
  if (!(before.time > 0 && after.time > 0 && std::isfinite(ratio * factor))) return {ratio, {}, {}};
  return {ratio, ratio / factor, ratio * factor};
}

}  // namespace tare::stats
