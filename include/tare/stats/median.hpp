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

struct moments {
  double mean = 0;
  double deviation = 0;  ///< the standard deviation; 0 for one sample
};

/// `samples` must not be empty.
inline moments moments_of(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  double sum = 0;
  for (const double sample : samples) sum += sample;
  const double mean = sum / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return {mean, std::sqrt(squares / std::max(count - 1, 1.0))};
}

/// A mean with its standard error.
struct mean_estimate {
  double mean = 0;
  double error = 0;
};

/// The mean without the `dropped` lowest and the `dropped` highest samples. One must be left. The
/// error is Tukey and McLaughlin's, in which each dropped sample counts as the nearest one kept.
inline mean_estimate trimmed_mean(std::span<const double> samples, std::size_t dropped) {
  std::vector<double> sorted = in_order(samples);
  const auto kept = std::span(sorted).subspan(dropped, sorted.size() - 2 * dropped);
  for (double& sample : sorted) sample = std::min(std::max(sample, kept.front()), kept.back());
  return {moments_of(kept).mean, moments_of(sorted).deviation *
                                     std::sqrt(static_cast<double>(sorted.size())) /
                                     static_cast<double>(kept.size())};
}

/// The mean of the middle half, or so, of some samples. There must be at least one.
inline mean_estimate midmean(std::span<const double> samples) {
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

/// For readings that move in steps: the median of many is still only known to within one.
inline estimate estimate_median(std::span<const double> samples, double step) {
  estimate found = estimate_median(samples);
  if (found.low) found.low = std::min(*found.low, std::max(found.median - step, 0.0));
  if (found.high) found.high = std::max(*found.high, found.median + step);
  return found;
}

/// How far the interval reaches from the median, on its longer side.
inline std::optional<double> half_width(const estimate& value) {
  if (!value.low || !value.high) return std::nullopt;
  return std::max(value.median - *value.low, *value.high - value.median);
}

}  // namespace tare::stats
