#pragma once

// The time of a body with its data resident.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include <tare/result/settings.hpp>
#include <tare/sampling/calibration.hpp>
#include <tare/sampling/inspection.hpp>
#include <tare/sampling/rest.hpp>
#include <tare/sampling/sampler.hpp>
#include <tare/sampling/sustained.hpp>
#include <tare/stats/stopping_rule.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::detail {

/// The most samples between two readings of a timer.
inline constexpr std::size_t largest_batch = 64;

inline stats::stopping_goal goal_of(const settings& asked, double resolution) {
  return {asked.precision, resolution, asked.budget, asked.least_samples, asked.patience};
}

/// Takes batches until the stopping rule is met. `take(count)` returns the times of a batch.
inline kernel_time sample_until_sure(const std::function<std::vector<double>(std::size_t)>& take,
                                     const stats::stopping_goal& goal, double sample_cost,
                                     const heartbeat& beat) {
  constexpr double watch = stats::stopping_rule::shortest_watch;
  stats::stopping_rule rule(goal);
  const stopwatch clock;
  while (true) {
    const double start = clock.elapsed();
    // As far as the rule's first verdict, and then by an eighth: overshooting the goal costs
    // little.
    const double wanted = std::min(std::max(watch - start, start / 8), watch);
    const double fitting =
        std::min(std::ceil(wanted / sample_cost), std::floor((goal.budget - start) / sample_cost));
    const double count = std::clamp(fitting, 1.0, double{largest_batch});
    const std::vector<double> times = take(static_cast<std::size_t>(count));
    const double end = clock.elapsed();
    sample_cost = (end - start) / count;
    beat();
    if (const auto stop = rule.add(times, end)) {
      kernel_time time;
      static_cast<stats::estimate&>(time) = rule.median_estimate();
      time.samples = rule.samples();
      time.stop = *stop;
      time.resolution = goal.resolution;
      if (*stop != stats::stop_reason::not_steady) time.clusters = rule.two_clusters();
      return time;
    }
  }
}

/// Samples a body on a rested card.
class burst_sampling {
 public:
  burst_sampling(const resident_case& subject, const body_facts& facts, const timer_choice& choice)
      : subject_(subject),
        facts_(facts),
        clock_(choice.make()),
        source_(subject, facts.gate_limit, longest_pause(facts)) {}

  kernel_time measure(const stats::stopping_goal& goal, const std::optional<turn>& brief,
                      const heartbeat& beat) {
    kernel_time time = brief ? take_turn(*brief, goal.resolution, beat)
                             : sample_until_sure([this](std::size_t count) { return take(count); },
                                                 goal, facts_.sample_cost, beat);
    time.cache = subject_.cache;
    time.gated = source_.gated();
    time.launches = launches_ ? launches_ : facts_.launches;
    time.sm_clock_hz = clocks_.hertz();
    const bool every_sample = busy_.size() >= time.samples.size();
    if (every_sample) {
      time.busy = stats::median(std::span(busy_).last(time.samples.size()));
    } else if (facts_.busy && (facts_.blocks || !facts_.unrecorded)) {
      time.busy = std::min(*facts_.busy, time.median);  // one traced run may be slower than most
    }
    if (time.busy && facts_.first_busy) {
      const double first = *facts_.first_busy;
      if (far_above(first, *time.busy) || (every_sample && far_above(*time.busy, first))) {
        time.first_run = first;
      }
    }
    return time;
  }

  /// Whether the body would hold the card at its power limit. Such a load pulls the clock down from
  /// its first run on (a tensor-core product by 10 to 18%), long before the limit itself acts.
  [[nodiscard]] bool reaches_power_limit() const {
    return sagged_ ||
           clocks_.hertz() < 0.93 * unloaded_clock(*subject_.device, clocks_.idle_hertz());
  }

 private:
  static constexpr double shortest_recovery = 5e-3;

  kernel_time take_turn(const turn& asked, double resolution, const heartbeat& beat) {
    const double fitting = std::min(asked.duration / facts_.sample_cost, double{largest_batch});
    const std::size_t wanted = std::max(asked.least_samples, static_cast<std::size_t>(fitting));
    const bool seemed_hopeless = facts_.busy.value_or(0) > asked.hopeless;
    kernel_time time;
    std::vector<double>& samples = time.samples;
    while (samples.size() < wanted) {
      const bool may_end = seemed_hopeless && samples.empty();
      for (const double each : take(may_end ? 1 : wanted - samples.size())) samples.push_back(each);
      beat();
      if (may_end && !samples.empty() && samples.front() > asked.hopeless) break;
    }
    static_cast<stats::estimate&>(time) = stats::estimate_median(samples, resolution);
    time.stop = stats::stop_reason::search;
    time.resolution = resolution;
    return time;
  }

  std::vector<double> take(std::size_t wanted) {
    const gpu& device = *subject_.device;
    const std::size_t count = std::min(wanted, most_at_once_);
    const auto batch = take_batch(*clock_, {count, &source_});
    const clock_readings read = device.read_clocks();
    // A clock that is back at once has only dipped under the load. One that was turned down is not.
    if (has_sagged(device, read.idle_hz) && rest(device) > shortest_recovery) {
      sagged_ = true;
      // Only the first of these samples is sure to have started on a rested card.
      most_at_once_ = std::max<std::size_t>(count / 2, 1);
      if (count > 1) return {};
    }
    clocks_.add(read);
    std::vector<double> times;
    for (const auto& each : batch) {
      if (!each) continue;
      times.push_back(each->time);
      launches_ = each->launches;
      if (each->busy) busy_.push_back(*each->busy);
    }
    return times;
  }

  /// Whether one busy time exceeds another by more than a first run's cold instruction caches and
  /// address tables explain: some microseconds for each kernel.
  [[nodiscard]] bool far_above(double longer, double shorter) const {
    const auto launches = static_cast<double>(facts_.launches.value_or(0));
    return longer > 1.5 * shorter + 25e-6 + 2e-6 * launches;
  }

  /// Memory pauses about every 100 µs, which slows the samples that it falls in. At an even pace,
  /// dozens in a row would catch it or miss it, and their interval would be too narrow. The longer
  /// the body, the more of that period it covers.
  static double longest_pause(const body_facts& facts) {
    return std::min(2 * facts.busy.value_or(25e-6), 100e-6);
  }

  const resident_case& subject_;
  const body_facts& facts_;
  std::unique_ptr<timer> clock_;
  sampler source_;
  std::size_t most_at_once_ = largest_batch;
  std::optional<std::size_t> launches_;
  std::vector<double> busy_;
  clock_tally clocks_;
  bool sagged_ = false;
};

/// How long a sustained load lasts; 0 for none. Unasked, it keeps within a budget of its own, and a
/// budget too short for the times to level off leaves it out.
inline double sustained_duration(const settings& asked, bool reaches_power_limit) {
  constexpr double shortest = 0.5;
  constexpr double usual = 1;
  if (asked.sustain) return *asked.sustain;
  return reaches_power_limit && asked.budget >= shortest ? std::min(usual, asked.budget) : 0;
}

/// Fills in the result's kernel time: that of a rested card, and where it differs, the sustained.
inline void time_on_device(const resident_case& subject, const body_facts& facts,
                           const timer_choice& choice, const settings& asked, const heartbeat& beat,
                           case_result& result) {
  gpu& device = *subject.device;
  const timer_calibration known = calibrate(device, choice, subject.cache);
  rest(device);
  double duration = 0;
  {  // The timer goes before the sustained load: CUPTI would lengthen each launch of it.
    const stopwatch clock;
    burst_sampling burst(subject, facts, choice);
    result.kernel = burst.measure(goal_of(asked, known.resolution), asked.turn, beat);
    result.kernel->floor = known.floor;
    result.sampling_time = clock.elapsed();
    duration = sustained_duration(asked, burst.reaches_power_limit());
  }
  if (duration == 0) return;
  result.kernel->sustained = time_sustained(subject, facts, result.kernel->median, duration, beat);
}

}  // namespace tare::detail
