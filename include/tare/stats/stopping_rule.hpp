#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tare/stats/median.hpp>

namespace tare::stats {

enum class stop_reason : std::uint8_t {
  precise,     ///< the interval is within the precision asked for
  resolution,  ///< the interval is as narrow as the timer can tell
  budget,      ///< time ran out first
  not_steady,  ///< time ran out while the series was still drifting
};

inline const char* name_of(stop_reason reason) {
  switch (reason) {
    case stop_reason::precise: return "precise";
    case stop_reason::resolution: return "resolution";
    case stop_reason::budget: return "budget";
    case stop_reason::not_steady: return "not steady";
  }
  return "";
}

struct stopping_goal {
  double precision = 0;   ///< half-width of the 95% interval, as a share of the median
  double resolution = 0;  ///< of the timer, in seconds
  double budget = 0;      ///< in seconds
};

/// Decides when a series of samples is long enough, and drops its start while it drifts.
class stopping_rule {
 public:
  /// A series is watched for this long, in seconds, before it counts as steady. Thousands of quick
  /// samples can agree closely in less, in the middle of a change of clock.
  static constexpr double shortest_watch = 0.01;

  explicit stopping_rule(stopping_goal goal) : goal_(goal) {}

  /// Takes a batch that ended `elapsed` seconds after sampling began. Returns why sampling should
  /// stop, or nothing to go on.
  std::optional<stop_reason> add(std::span<const double> batch, double elapsed) {
    samples_.insert(samples_.end(), batch.begin(), batch.end());
    if (samples_.empty()) return std::nullopt;
    const bool spent = elapsed >= goal_.budget;
    // Judging sorts the series, so a long one is judged each time it has grown by an eighth.
    const bool due = elapsed - start_ >= watch_ && samples_.size() >= judged_ + judged_ / 8;
    if (!spent && !due) return std::nullopt;
    judged_ = samples_.size();
    // It drifted a moment ago, and too little of it is left to show that it has stopped.
    if (start_ > 0 && elapsed - start_ < watch_) return stop_reason::not_steady;

    const estimate all = estimate_median(samples_);
    const double wanted = goal_.precision * all.median;
    // Times are multiples of the resolution, up to rounding.
    const double tolerance = std::max(wanted, goal_.resolution * 1.1);
    const trend seen = trend_beyond(tolerance);
    if (const auto width = half_width(all); seen == trend::level && width && *width <= tolerance) {
      return *width <= wanted ? stop_reason::precise : stop_reason::resolution;
    }
    if (spent) return seen == trend::drifting ? stop_reason::not_steady : stop_reason::budget;
    if (seen == trend::drifting) drop_older_half(elapsed);
    return std::nullopt;
  }

  /// The samples that count.
  [[nodiscard]] const std::vector<double>& samples() const { return samples_; }

 private:
  enum class trend : std::uint8_t { level, unclear, drifting };

  /// Compares the first quarter of the series with the last. Their medians would not do: where
  /// times fall in two clusters, a median of few samples jumps between them.
  [[nodiscard]] trend trend_beyond(double tolerance) const {
    if (samples_.size() < 3) return trend::unclear;
    const std::size_t quarter = (samples_.size() + 3) / 4;
    const auto early = std::span(samples_).first(quarter);
    const auto late = std::span(samples_).last(quarter);
    const double change = std::abs(midmean(late) - midmean(early));
    if (change <= tolerance) return trend::level;
    const double noise = half_width(estimate_median(early)).value_or(change) +
                         half_width(estimate_median(late)).value_or(change);
    return change > noise ? trend::drifting : trend::unclear;
  }

  void drop_older_half(double elapsed) {
    samples_.erase(samples_.begin(), samples_.begin() + std::ssize(samples_) / 2);
    start_ = (start_ + elapsed) / 2;
    watch_ = 2 * shortest_watch;  // so that noise does not hide the rest of the drift
    judged_ = samples_.size();
  }

  stopping_goal goal_;
  std::vector<double> samples_;
  double watch_ = shortest_watch;
  double start_ = 0;        // when the oldest sample kept was taken
  std::size_t judged_ = 0;  // the series' length when it was last judged
};

}  // namespace tare::stats
