#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tare/stats/clusters.hpp>
#include <tare/stats/median.hpp>

namespace tare::stats {

enum class stop_reason : std::uint8_t {
  precise,       ///< the interval is within the precision asked for
  resolution,    ///< the interval is as narrow as the timer can tell
  budget,        ///< time ran out first
  not_steady,    ///< time ran out while the series was still drifting
  two_clusters,  ///< the times fall in two clusters, and more would not make one median of them
  search,        ///< a search had as many samples as it needed to rank the case
};

inline const char* name_of(stop_reason reason) {
  switch (reason) {
    case stop_reason::precise: return "precise";
    case stop_reason::resolution: return "resolution";
    case stop_reason::budget: return "budget";
    case stop_reason::not_steady: return "not steady";
    case stop_reason::two_clusters: return "two clusters";
    case stop_reason::search: return "search";
  }
  return "";
}

struct stopping_goal {
  double precision = 0;   ///< half-width of the 95% interval, as a share of the median
  double resolution = 0;  ///< of the timer, in seconds
  double budget = 0;      ///< in seconds
  std::size_t least_samples = 0;
  double patience = 0;  ///< how long `least_samples` may hold up the end, in seconds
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
    if (samples_.size() < goal_.least_samples && elapsed < goal_.patience) return std::nullopt;
    const bool spent = elapsed >= goal_.budget;
    // Judging sorts the series, so a long one is judged each time it has grown by an eighth.
    const bool due = elapsed - start_ >= watch_ && samples_.size() >= judged_ + judged_ / 8;
    if (!spent && !due) return std::nullopt;
    judged_ = samples_.size();
    // It drifted a moment ago, and too little of it is left to show that it has stopped.
    if (start_ > 0 && elapsed - start_ < watch_) return stop_reason::not_steady;

    const estimate all = estimate_median(samples_, goal_.resolution);
    const double wanted = goal_.precision * all.median;
    // Times are multiples of the resolution, up to rounding.
    const double tolerance = std::max(wanted, goal_.resolution * 1.1);
    const trend seen = trend_beyond(tolerance);
    if (const auto width = half_width(all); seen == trend::level && width && *width <= tolerance) {
      return *width <= wanted ? stop_reason::precise : stop_reason::resolution;
    }
    if (const auto two = two_clusters(); two && seen == trend::level) {
      // Enough to find which cluster has the median, unless their shares are nearly even.
      constexpr std::size_t enough = 128;
      if (!straddles(all, *two) || samples_.size() >= enough) return stop_reason::two_clusters;
    }
    if (spent) return seen == trend::drifting ? stop_reason::not_steady : stop_reason::budget;
    if (seen == trend::drifting) drop_older_half(elapsed);
    return std::nullopt;
  }

  /// The samples that count.
  [[nodiscard]] const std::vector<double>& samples() const { return samples_; }

  /// Their median. Where it could lie in either of two clusters, its interval holds both centres.
  [[nodiscard]] estimate median_estimate() const {
    estimate found = estimate_median(samples_, goal_.resolution);
    if (const auto two = two_clusters(); two && straddles(found, *two)) {
      found.low = std::min(*found.low, two->fast);
      found.high = std::max(*found.high, two->slow);
    }
    return found;
  }

  /// Their two clusters, if they fall in two that lie further apart than the precision and a few of
  /// the timer's steps.
  [[nodiscard]] std::optional<clusters> two_clusters() const {
    constexpr double least_apart = 100e-9;  // a CPU's clock has steps that no timer states
    const double precise = 2 * goal_.precision * median(samples_);
    return find_clusters(samples_, std::max({precise, 3 * goal_.resolution, least_apart}));
  }

 private:
  enum class trend : std::uint8_t { level, unclear, drifting };

  /// Whether an interval reaches out of the cluster that has the median.
  static bool straddles(const estimate& found, const clusters& two) {
    const double quarter = (two.slow - two.fast) / 4;
    return *found.high > two.fast + quarter && *found.low < two.slow - quarter;
  }

  /// Compares the first quarter of the series with the last. Their medians would not do: where
  /// times fall in two clusters, a median of few samples jumps between them.
  [[nodiscard]] trend trend_beyond(double tolerance) const {
    if (samples_.size() < 3) return trend::unclear;
    const std::size_t quarter = (samples_.size() + 3) / 4;
    const mean_estimate early = midmean(std::span(samples_).first(quarter));
    const mean_estimate late = midmean(std::span(samples_).last(quarter));
    const double change = std::abs(late.mean - early.mean);
    if (change <= tolerance) return trend::level;
    if (interval_rank(quarter) == 0) return trend::unclear;  // too few to tell their noise
    const double noise = std::hypot(early.error, late.error);
    if (change <= 2.5 * noise) return trend::level;
    return change > 4 * noise ? trend::drifting : trend::unclear;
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
