#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace tare::stats {

/// Counts in equal bins from `low` to `high`.
struct histogram {
  double low = 0;
  double high = 0;
  std::vector<std::size_t> counts;
};

/// The outermost hundredth at each end counts in the last bins, so that one slow sample does not
/// squeeze the rest into one. Bins are whole multiples of `step`, the timer's resolution, or they
/// would catch its steps unevenly. `samples` must be finite, and not empty.
inline histogram histogram_of(std::vector<double> samples, double step, std::size_t most_bins) {
  std::sort(samples.begin(), samples.end());
  const std::size_t outer = samples.size() / 100;
  const double least = samples[outer];
  const double span = samples[samples.size() - 1 - outer] - least;
  const auto most = static_cast<double>(most_bins);
  if (!(step > 0)) step = span / (most - 1);
  const double steps = std::round(span / step) + 1;
  if (!std::isfinite(steps)) return {least, least, {samples.size()}};
  const double width = std::ceil(steps / most) * step;
  const double bins = std::ceil(steps / std::ceil(steps / most));
  histogram found{least - step / 2, least - step / 2 + bins * width,
                  std::vector<std::size_t>(static_cast<std::size_t>(bins))};
  for (const double sample : samples) {
    const double bin = std::clamp((sample - found.low) / width, 0.0, bins - 1);
    ++found.counts[std::isnan(bin) ? 0 : static_cast<std::size_t>(bin)];
  }
  return found;
}

}  // namespace tare::stats
