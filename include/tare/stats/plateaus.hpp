#pragma once

// The level stretches of a curve that moves in steps, as bandwidth and latency do with footprint.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <tare/stats/median.hpp>

namespace tare::stats {

struct curve_point {
  double x = 0;
  double y = 0;
};

using curve = std::vector<curve_point>;

struct plateau {
  double first = 0;  ///< the smallest x on it
  double last = 0;   ///< the largest
  double level = 0;  ///< its median y
};

namespace detail {

/// The highest point of a plateau is at most this times the lowest: room for 7% of noise.
inline constexpr double plateau_band = 1.15;
/// A plateau spans this ratio of x or more, so that a pause on a slope is not taken for one.
inline constexpr double narrowest_plateau = 1.75;
inline constexpr std::size_t fewest_plateau_points = 3;
/// Neighbours closer than this ratio are one level. Levels of memory differ by 1.5 times or more.
inline constexpr double smallest_step = 1.25;

/// Each y becomes the median of it and its neighbours: a stray point goes, and a step stays sharp.
inline std::vector<double> without_strays(const curve& points) {
  std::vector<double> heights;
  for (std::size_t at = 0; at < points.size(); ++at) {
    const bool inner = at > 0 && at + 1 < points.size();
    heights.push_back(inner ? median(std::array{points[at - 1].y, points[at].y, points[at + 1].y})
                            : points[at].y);
  }
  return heights;
}

/// How many of the leading heights lie in one band.
inline std::size_t level_length(std::span<const double> heights) {
  double low = heights.front();
  double high = low;
  const auto leaves = [&](double next) {
    low = std::min(low, next);
    high = std::max(high, next);
    return high > plateau_band * low;
  };
  return static_cast<std::size_t>(std::ranges::find_if(heights, leaves) - heights.begin());
}

}  // namespace detail

/// In the order of x. The points may come in any order; those not finite and positive are left out.
inline std::vector<plateau> find_plateaus(curve points) {
  std::erase_if(points,
                [](curve_point p) { return !(p.x > 0 && p.y > 0 && std::isfinite(p.x * p.y)); });
  std::ranges::stable_sort(points, {}, &curve_point::x);
  const std::vector<double> smooth = detail::without_strays(points);
  const std::span<const double> heights(smooth);

  std::vector<plateau> found;
  std::size_t start = 0;  // of the last plateau found
  for (std::size_t first = 0; first < points.size();) {
    const std::size_t end = first + detail::level_length(heights.subspan(first));
    if (end - first < detail::fewest_plateau_points ||
        points[end - 1].x < detail::narrowest_plateau * points[first].x) {
      ++first;
      continue;
    }
    const double level = median(heights.subspan(first, end - first));
    const bool continues = !found.empty() && std::abs(std::log(level / found.back().level)) <
                                                 std::log(detail::smallest_step);
    if (continues) {
      found.pop_back();
    } else {
      start = first;
    }
    found.push_back(
        {points[start].x, points[end - 1].x, median(heights.subspan(start, end - start))});
    first = end;
  }
  return found;
}

}  // namespace tare::stats
