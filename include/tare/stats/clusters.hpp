#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <tare/stats/median.hpp>

namespace tare::stats {

/// Times that gather round two values.
struct clusters {
  double fast = 0;        ///< the median of the faster cluster
  double slow = 0;        ///< and of the slower
  double slow_share = 0;  ///< the share of the samples that are in the slower
};

/// Cuts the samples where the two parts differ most (Otsu's method). They are two clusters if each
/// has a tenth of the samples, and they lie over `apart` apart and well clear of each other.
inline std::optional<clusters> find_clusters(std::span<const double> samples, double apart) {
  constexpr std::size_t fewest_samples = 24;
  // The distance of the means over the sum of the deviations. The two halves of a normal
  // distribution have 1.3, and those of a uniform one 1.7.
  constexpr double least_separation = 2;
  const std::size_t count = samples.size();
  if (count < fewest_samples) return std::nullopt;
  const std::vector<double> sorted = in_order(samples);
  // A few stray samples would otherwise be a cluster of their own, and hide the real ones.
  const std::size_t dropped = (count + 19) / 20;
  const auto kept = std::span(sorted).subspan(dropped, count - 2 * dropped);

  const double mean = moments_of(kept).mean;
  std::size_t cut = 1;
  double best = 0;
  double below = 0;
  for (std::size_t at = 1; at < kept.size(); ++at) {
    below += kept[at - 1] - mean;
    const double contrast = below * below / static_cast<double>(at * (kept.size() - at));
    if (contrast <= best) continue;
    best = contrast;
    cut = at;
  }
  const moments fast = moments_of(kept.first(cut));
  const moments slow = moments_of(kept.subspan(cut));
  const std::size_t slow_count = count - dropped - cut;
  const double distance = slow.mean - fast.mean;
  if (10 * std::min(slow_count, count - slow_count) < count || distance <= apart ||
      distance < least_separation * (fast.deviation + slow.deviation)) {
    return std::nullopt;
  }
  return clusters{median(std::span(sorted).first(count - slow_count)),
                  median(std::span(sorted).last(slow_count)),
                  static_cast<double>(slow_count) / static_cast<double>(count)};
}

}  // namespace tare::stats
