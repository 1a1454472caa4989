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

/// The smallest slowdown, as a share, that `judge` would call one, if the interval keeps its width
/// as a share of the ratio.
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

/// A time from one run, with the two parts of its standard deviation from run to run.
struct noisy_time {
  double time = 0;
  double share = 0;    ///< grows with the time
  double seconds = 0;  ///< does not
};

/// The ratio of two runs' times. The shares widen its interval by a factor, and the seconds by a
/// margin on the difference of the times: as a factor they would hide any change of a short time.
class noisy_ratio {
 public:
  noisy_ratio() = default;
  noisy_ratio(const noisy_time& before, const noisy_time& after, double reach)
      : ratio_(after.time / before.time),
        factor_(std::exp(reach * std::hypot(before.share, after.share))),
        margin_(reach * std::hypot(before.seconds, after.seconds) / before.time),
        bounded_(before.time > 0 && after.time > 0 && std::isfinite(ratio_ * factor_ + margin_)) {}

  /// Unless both times are positive there is no interval.
  [[nodiscard]] estimate interval() const {
    if (!bounded_) return {ratio_, {}, {}};
    return {ratio_, std::max(0.0, ratio_ - std::hypot(ratio_ - ratio_ / factor_, margin_)),
            ratio_ + std::hypot(ratio_ * factor_ - ratio_, margin_)};
  }

  /// The smallest slowdown, as a share, that `judge` would call one: where the low end reaches 1.
  [[nodiscard]] std::optional<double> smallest_visible_change(double threshold) const {
    if (!bounded_) return std::nullopt;
    const double fall = 1 - 1 / factor_;
    const double rest = (1 + fall) / factor_;
    const double root = std::sqrt(fall * fall + rest * margin_ * margin_);
    return std::max(threshold, (1 + root) / rest - 1);
  }

 private:
  double ratio_ = 0;
  double factor_ = 1;
  double margin_ = 0;  ///< as a share of the earlier time
  bool bounded_ = false;
};

}  // namespace tare::stats
