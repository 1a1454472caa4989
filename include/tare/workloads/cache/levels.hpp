#pragma once

// The curves of the cache study's sweeps, and the levels of memory that they show.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <tare/stats/plateaus.hpp>
#include <tare/study.hpp>

namespace tare::workloads::caches {

/// What the sweeps measured on one model of GPU. Each x is a footprint in bytes, and they ascend.
struct cache_curves {
  device_info device;
  report::case_list cases;  ///< of every workload
  stats::curve bandwidth;   ///< in bytes a second
  stats::curve cycles;      ///< of one dependent load
  stats::curve seconds;     ///< the same
};

struct capacity_range {
  double low = 0;   ///< the largest footprint that the level serves at its full speed
  double high = 0;  ///< the smallest that runs at the next level's
};

/// A figure is absent where its sweep did not show it.
struct memory_level {
  std::string name;         ///< L1, L2 or DRAM
  double stated_bytes = 0;  ///< for L1 the shared memory, which is all that a device states of it
  std::optional<capacity_range> capacity{};
  std::optional<double> bytes_per_second{};
  std::optional<double> cycles{};
  std::optional<double> seconds{};
};

/// One set for each model of GPU in the run.
inline std::vector<cache_curves> cache_curves_of(const results& run) {
  const auto model = [&](const case_result& result) {
    const device_info* device = device_of(run, result);
    // A case that crashed may not say where.
    if (device == nullptr && result.status != status::ok && !run.context.devices.empty()) {
      device = run.context.devices.data();
    }
    return device != nullptr ? device->name : "";
  };
  std::vector<cache_curves> all;
  for (const auto& group : report::group_by(report::all_cases(run), model)) {
    const auto device = std::ranges::find(run.context.devices, group.key, &device_info::name);
    if (device == run.context.devices.end()) continue;
    cache_curves& curves = all.emplace_back(cache_curves{*device, group.cases});
    for (const case_result* result : report::ok_cases(group.cases)) {
      const auto add = [&](stats::curve& to, const std::optional<double>& y, double unit) {
        const auto footprint = find_figure(result->values, "footprint");
        if (footprint && y) to.push_back({*footprint, *y * unit});
      };
      if (result->workload == "footprint") {
        add(curves.bandwidth, report::per_second(*result, result->work.bytes), 1);
      } else if (result->workload == "latency") {
        add(curves.cycles, find_figure(result->values, "cycles"), 1);
        add(curves.seconds, find_figure(result->values, "nanoseconds"), 1e-9);
      }
    }
    for (stats::curve* each : {&curves.bandwidth, &curves.cycles, &curves.seconds}) {
      std::ranges::stable_sort(*each, {}, &stats::curve_point::x);
    }
  }
  return all;
}

namespace detail {

/// The widest plateau of L1, of L2 and of DRAM.
using level_plateaus = std::array<std::optional<stats::plateau>, 3>;

/// The stated sizes give only the names: a plateau that ends past twice a cache is not that cache.
inline level_plateaus name_plateaus(const stats::curve& points, const device_info& device) {
  const auto outlasts = [](const stats::plateau& found, std::size_t bytes) -> std::size_t {
    return found.last > 2 * static_cast<double>(bytes) ? 1 : 0;
  };
  level_plateaus named;
  for (const stats::plateau& found : stats::find_plateaus(points)) {
    auto& kept = named.at(outlasts(found, device.shared_bytes_per_multiprocessor) +
                          outlasts(found, device.l2_bytes));
    if (!kept || found.last / found.first > kept->last / kept->first) kept = found;
  }
  return named;
}

inline std::optional<capacity_range> capacity_of(const level_plateaus& named, std::size_t level) {
  if (level + 1 == named.size() || !named[level] || !named[level + 1]) return std::nullopt;
  return capacity_range{named[level]->last, named[level + 1]->first};
}

}  // namespace detail

/// The levels that the curves show, nearest first.
inline std::vector<memory_level> memory_levels(const cache_curves& curves) {
  const device_info& device = curves.device;
  const auto bandwidth = detail::name_plateaus(curves.bandwidth, device);
  const auto cycles = detail::name_plateaus(curves.cycles, device);
  const auto seconds = detail::name_plateaus(curves.seconds, device);
  std::vector<memory_level> levels{
      {"L1", static_cast<double>(device.shared_bytes_per_multiprocessor)},
      {"L2", static_cast<double>(device.l2_bytes)},
      {"DRAM", static_cast<double>(device.memory_bytes)}};
  for (std::size_t at = 0; at < levels.size(); ++at) {
    memory_level& level = levels[at];
    if (bandwidth[at]) level.bytes_per_second = bandwidth[at]->level;
    if (cycles[at]) level.cycles = cycles[at]->level;
    if (seconds[at]) level.seconds = seconds[at]->level;
    level.capacity = detail::capacity_of(cycles, at);
    if (!level.capacity) level.capacity = detail::capacity_of(bandwidth, at);
  }
  std::erase_if(levels, [](const auto& level) { return !level.bytes_per_second && !level.cycles; });
  return levels;
}

}  // namespace tare::workloads::caches
