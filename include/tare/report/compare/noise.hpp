#pragma once

// How far a case's times move from one run to the next when nothing has changed. A run's own
// interval does not show all of that: every sample of a process shares its addresses and its clock.

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include <tare/result/case_result.hpp>
#include <tare/stats/ratio.hpp>

namespace tare::report {

/// A standard deviation between fresh processes: a share of the time, and a time of its own.
struct run_noise {
  double share = 0;
  double seconds = 0;

  [[nodiscard]] double of(double time) const { return std::hypot(share, seconds / time); }
};

/// Kernels that fill the memory bus vary most, by about 0.15% on an H200. The median of a short
/// kernel flips between two steps of the device's clock, each 16 ns from their middle.
inline constexpr run_noise device_noise{.share = 0.0025, .seconds = 16e-9};
inline constexpr run_noise host_noise{.share = 0.03, .seconds = 1e-6};
inline constexpr run_noise cycle_noise{.share = 0.05, .seconds = 50e-6};

namespace detail {

/// The standard deviation of the logarithms of some times; 0 for fewer than two.
inline double spread(std::span<const double> times) {
  if (times.size() < 2) return 0;
  const auto count = static_cast<double>(times.size());
  double mean = 0;
  double squares = 0;
  for (const double time : times) mean += std::log(time) / count;
  for (const double time : times) squares += std::pow(std::log(time) - mean, 2);
  return std::sqrt(squares / (count - 1));
}

/// The error of the median within its run. Without an interval, or with one from a series that
/// was drifting, the median is trusted no more than one sample.
inline double sampling_error(const kernel_time& time) {
  constexpr double interval_deviations = 2 * 1.96;
  const double by_interval =
      time.low && time.high ? (*time.high - *time.low) / time.median / interval_deviations : 0;
  const bool sound = time.low && time.high && time.stop != stats::stop_reason::not_steady;
  return sound ? by_interval : std::max(by_interval, spread(time.samples));
}

}  // namespace detail

/// `share`, if given, takes the place of the model's share.
inline std::optional<stats::noisy_time> noisy_kernel_time(const case_result& result,
                                                          std::optional<double> share) {
  if (!result.kernel) return std::nullopt;
  const kernel_time& time = *result.kernel;
  run_noise between = result.timer == "wall" ? host_noise : device_noise;
  between.share = share.value_or(between.share);
  return {{time.median, std::hypot(detail::sampling_error(time), between.of(time.median))}};
}

inline std::optional<stats::noisy_time> noisy_life_cycle(const case_result& result,
                                                         std::optional<double> share) {
  if (!result.phases) return std::nullopt;
  const life_cycle_time& cycle = *result.phases;
  run_noise between = cycle_noise;
  between.share = share.value_or(between.share);
  return {{cycle.total, std::hypot(detail::spread(cycle.totals), between.of(cycle.total))}};
}

}  // namespace tare::report
