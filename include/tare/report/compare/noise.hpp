#pragma once

// How far a case's times move from one run to the next when nothing has changed. A run's own
// interval does not show all of that: every sample of a process shares its addresses and its clock.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <tare/result/case_result.hpp>
#include <tare/stats/ratio.hpp>

namespace tare::report {

/// A standard deviation between fresh processes: a share of the time, and a time of its own.
struct run_noise {
  double share = 0;
  double seconds = 0;

  /// `within` is the time's error in its own run, as a share. `own_share`, if given, takes the
  /// place of `share`.
  [[nodiscard]] stats::noisy_time around(double time, double within,
                                         std::optional<double> own_share) const {
    return {time, std::hypot(within, own_share.value_or(share)), seconds};
  }
};

// The figures are from repeated runs on an H200 in a shared server.

/// Kernels that fill the memory bus vary most. The median of a short kernel flips between two steps
/// of the device's clock, each 16 ns from their middle.
inline constexpr run_noise device_noise{.share = 0.0025, .seconds = 16e-9};
/// The gap between two launches of a sample takes one of two values 140 ns apart, by where the
/// driver has put things in this process (on an H100).
inline constexpr double launch_gap_noise = 70e-9;
/// The wall timer adds the host's launch and wait.
inline constexpr run_noise wall_noise{.share = 0.005, .seconds = 0.8e-6};
/// Under a power limit the clock also depends on how warm the card is.
inline constexpr run_noise sustained_noise{.share = 0.015};
/// A CPU shares its cores, caches and clock with whatever else runs.
inline constexpr run_noise host_noise{.share = 0.12};
/// For each phase, in order. The driver and the host's page faults make nearly all of it, so a life
/// cycle that is mostly kernel is far steadier than one that is mostly allocation.
inline constexpr std::array phase_noise{0.13, 0.12, 0.07, 0.005, 0.05, 0.14};
/// What one sample of a kernel varies by, as a share, if there are too few to tell.
inline constexpr double lone_sample_noise = 0.01;
/// What a life cycle of about 100 µs varies by.
inline constexpr double cycle_noise_seconds = 30e-6;

namespace detail {

/// The standard deviation of the logarithms of some times; 0 for fewer than two.
inline double spread(std::span<const double> times) {
  if (times.size() < 2) return 0;
  std::vector<double> logs;
  for (const double time : times) logs.push_back(std::log(time));
  return stats::moments_of(logs).deviation;
}

/// The error of the median within its run. Without an interval, or with one from a series that
/// was drifting, the median is trusted no more than one sample.
inline double sampling_error(const kernel_time& time) {
  constexpr double interval_deviations = 2 * 1.96;
  const double by_interval =
      time.low && time.high ? (*time.high - *time.low) / time.median / interval_deviations : 0;
  const bool sound = time.low && time.high && time.stop != stats::stop_reason::not_steady;
  // A search leaves a slow variant with a sample or three.
  const double least = !sound && time.stop == stats::stop_reason::search ? lone_sample_noise : 0;
  return sound ? by_interval : std::max({by_interval, spread(time.samples), least});
}

/// So few life cycles give no interval either. The first pays for cold paths, which the median
/// leaves out, so it counts as no slower than the slowest of the others.
inline double sampling_error(const life_cycle_time& cycle) {
  std::vector<double> totals = cycle.totals;
  if (totals.size() < 2) return 0;
  totals.front() = std::min(totals.front(), *std::max_element(totals.begin() + 1, totals.end()));
  return spread(totals);
}

}  // namespace detail

/// For a case that has a kernel time.
inline run_noise kernel_noise(const case_result& result) {
  if (ran_on_host(result)) return host_noise;
  run_noise between = result.timer == "wall" ? wall_noise : device_noise;
  const std::size_t gaps = std::max<std::size_t>(result.kernel->launches.value_or(1), 1) - 1;
  between.seconds += launch_gap_noise * static_cast<double>(gaps);
  return between;
}

// In each function below, `share`, if given, takes the place of the shares above.

inline std::optional<stats::noisy_time> noisy_kernel_time(const case_result& result,
                                                          std::optional<double> share) {
  if (!result.kernel) return std::nullopt;
  const kernel_time& time = *result.kernel;
  return kernel_noise(result).around(time.median, detail::sampling_error(time), share);
}

/// For times in two clusters, whose median can jump from one to the other between runs. A tenth of
/// the samples is left out, half from each end. There must be some.
inline std::optional<stats::noisy_time> noisy_kernel_mean(const case_result& result,
                                                          std::optional<double> share) {
  const kernel_time& time = *result.kernel;
  const auto [mean, error] = stats::trimmed_mean(time.samples, time.samples.size() / 20);
  return kernel_noise(result).around(mean, std::hypot(error, time.resolution / 2) / mean, share);
}

inline std::optional<stats::noisy_time> noisy_sustained_time(const case_result& result,
                                                             std::optional<double> share) {
  if (!result.kernel || !result.kernel->sustained) return std::nullopt;
  const sustained_time& load = *result.kernel->sustained;
  return sustained_noise.around(load.median, stats::half_width(load).value_or(0) / load.median / 2,
                                share);
}

inline std::optional<stats::noisy_time> noisy_life_cycle(const case_result& result,
                                                         std::optional<double> share) {
  if (!result.phases) return std::nullopt;
  const life_cycle_time& cycle = *result.phases;
  run_noise between{.seconds = cycle_noise_seconds};
  // The phases slow down together, so their deviations add.
  for (std::size_t at = 0; at < phase_noise.size(); ++at) {
    const double time = cycle.*life_cycle_phases.at(at).second;
    if (time > 0) between.share += phase_noise.at(at) * time / cycle.total;
  }
  if (ran_on_host(result)) between.share = host_noise.share;
  return between.around(cycle.total, detail::sampling_error(cycle), share);
}

}  // namespace tare::report
