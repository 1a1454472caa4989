#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace tare::stats {

/// A median with its 95% interval. Under six samples there is no interval.
struct estimate {
  double median = 0;
  std::optional<double> low;
  std::optional<double> high;
};

/// The largest k for which the k-th smallest and k-th largest of `count` samples hold the true
/// median between them at least 95% of the time, whatever the distribution; 0 if there is none.
inline std::size_t interval_rank(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_term = -n * std::log(2.0);  // of the binomial probability of k
  double tail = 0;
  for (std::size_t k = 0;; ++k) {
    tail += std::exp(log_term);
    if (tail > 0.025) return k;
    log_term += std::log((n - static_cast<double>(k)) / static_cast<double>(k + 1));
  }
}

inline std::vector<double> in_order(std::span<const double> samples) {
  std::vector<double> sorted(samples.data(), samples.data() + samples.size());
  std::sort(sorted.data(), sorted.data() + sorted.size());
  return sorted;
}

/// The mean without the `dropped` lowest and the `dropped` highest samples. One must be left.
inline double trimmed_mean(std::span<const double> samples, std::size_t dropped) {
  const std::vector<double> sorted = in_order(samples);
  double sum = 0;
  for (std::size_t at = dropped; at < sorted.size() - dropped; ++at) sum += sorted[at];
  return sum / static_cast<double>(sorted.size() - 2 * dropped);
}

/// The mean of the middle half, or so, of some samples. There must be at least one.
inline double midmean(std::span<const double> samples) {
  return trimmed_mean(samples, (samples.size() + 1) / 4);
}

/// `samples` must not be empty.
inline estimate estimate_median(std::span<const double> samples) {
  const std::vector<double> sorted = in_order(samples);
  const std::size_t count = sorted.size();
  estimate found;
  found.median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
  if (const std::size_t rank = interval_rank(count); rank > 0) {
    found.low = sorted[rank - 1];
    found.high = sorted[count - rank];
  }
  return found;
}

inline double median(std::span<const double> samples) { return estimate_median(samples).median; }

/// How far the interval reaches from the median, on its longer side.
inline std::optional<double> half_width(const estimate& value) {
  if (!value.low || !value.high) return std::nullopt;
  return std::max(value.median - *value.low, *value.high - value.median);
}

}  // namespace tare::stats
