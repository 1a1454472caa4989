#pragma once

// From the counters of each launch to those of each kernel, and of a whole run.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tare/result/kernel_counter.hpp>

namespace tare::cupti {

struct counted_launch {
  std::string kernel;
  double duration = 0;  ///< in any one unit
  std::vector<double> values{};
};

/// A row for each kernel and counter. A ratio of nothing to nothing is not among the invocations.
inline std::vector<kernel_counter> by_kernel(const std::vector<counted_launch>& launches,
                                             const std::vector<std::string>& names,
                                             const std::vector<std::string>& descriptions) {
  std::vector<kernel_counter> rows;
  std::map<std::string, std::size_t> first_row;
  for (const auto& launch : launches) {
    const auto [first, is_new] = first_row.try_emplace(launch.kernel, rows.size());
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (is_new) rows.push_back({launch.kernel, 0, names[at], descriptions[at]});
      kernel_counter& row = rows[first->second + at];
      const double value = launch.values[at];
      if (!std::isfinite(value)) continue;
      row.min = row.invocations == 0 ? value : std::min(row.min, value);
      row.max = row.invocations == 0 ? value : std::max(row.max, value);
      row.average += (value - row.average) / static_cast<double>(++row.invocations);
    }
  }
  std::erase_if(rows, [](const kernel_counter& row) { return row.invocations == 0; });
  return rows;
}

/// One counter over some launches: a count is added up, and a share or a ratio is averaged by the
/// launches' durations. It has no value if no launch has one.
inline std::optional<double> over_launches(const std::vector<counted_launch>& launches,
                                           std::string_view name, std::size_t counter) {
  const bool adds_up = name.ends_with(".sum");
  double sum = 0;
  double weights = 0;
  for (const auto& launch : launches) {
    if (!std::isfinite(launch.values[counter])) continue;
    const double weight = adds_up ? 1 : launch.duration;
    sum += weight * launch.values[counter];
    weights += weight;
  }
  if (weights == 0) return std::nullopt;
  return adds_up ? sum : sum / weights;
}

/// A range round a whole run takes in the host's gaps between launches, which would dilute a rate.
/// So a counter that depends on the elapsed time is made from the launches; others have no value.
inline std::optional<double> over_kernel_time(const std::vector<counted_launch>& launches,
                                              std::string_view name, std::size_t counter) {
  const auto says = [&](std::string_view part) { return name.find(part) != name.npos; };
  if (!says("_elapsed") && !says(".per_second") && !name.starts_with("gpu__time")) {
    return std::nullopt;
  }
  double sum = 0;
  double weighted = 0;
  double duration = 0;
  for (const auto& launch : launches) {
    sum += launch.values[counter];
    weighted += launch.values[counter] * launch.duration;
    duration += launch.duration;
  }
  return says(".per_") || says(".pct_of_") ? weighted / duration : sum;
}

}  // namespace tare::cupti
