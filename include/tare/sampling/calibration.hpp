#pragma once

// What a timer reads for no work, and in what steps. Both are measured once a process.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <tare/sampling/sampler.hpp>
#include <tare/stats/median.hpp>

namespace tare::detail {

struct timer_calibration {
  double floor = 0;       ///< the reading for an empty kernel
  double resolution = 0;  ///< the step between readings
};

/// The smallest distance between two readings that differ, but not under `finest`.
inline double step_of(const std::vector<double>& readings, double finest) {
  // CUPTI converts its timestamps to the host's time, which moves each by a nanosecond or two.
  constexpr double rounding = 4e-9;
  const std::vector<double> sorted = stats::in_order(readings);
  double step = 0;
  for (std::size_t at = 1; at < sorted.size(); ++at) {
    const double gap = sorted[at] - sorted[at - 1];
    if (gap > rounding && (step == 0 || gap < step)) step = gap;
  }
  return step > finest + rounding ? step : finest;
}

inline timer_calibration measure_timer(gpu& device, const timer_choice& choice, cache_state cache) {
  constexpr double gate_limit = 0.01;
  const auto clock = choice.make();
  const resident_case empty =
      on_gpu(device, {.run = [&] { device.kernels().empty(device.stream()); }, .cache = cache});
  sampler nothing(empty, gate_limit);
  std::vector<double> readings;
  while (readings.empty()) readings = take_times(*clock, nothing, 15);
  const double floor = stats::median(readings);

  // Kernels that spin for a few nanoseconds more each, and then for up to some 30 µs. A timer may
  // tell bodies apart, so each is a case of its own.
  std::vector<resident_case> spins;
  for (long long cycles = 0; cycles < 60'000; cycles += std::max(24LL, cycles / 2)) {
    spins.push_back({.run = [&device, cycles] { device.kernels().spin(device.stream(), cycles); },
                     .device = &device});
  }
  for (const resident_case& spin : spins) {
    sampler source(spin, gate_limit);
    for (const double time : take_times(*clock, source, 1)) readings.push_back(time);
  }
  return {floor, step_of(readings, choice.resolution)};
}

inline timer_calibration calibrate(gpu& device, const timer_choice& choice, cache_state cache) {
  thread_local std::vector<std::pair<std::string, timer_calibration>> known;
  const std::string key = device.info().uuid + choice.name + name_of(cache);
  for (const auto& [name, found] : known) {
    if (name == key) return found;
  }
  return known.emplace_back(key, measure_timer(device, choice, cache)).second;
}

}  // namespace tare::detail
