#pragma once

// Step 3: the time of the body, with its data resident.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <tare/measure/sampler.hpp>
#include <tare/result/settings.hpp>
#include <tare/stats/stopping_rule.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::detail {

/// Called whenever a case gets on: at each step, batch and life cycle.
using heartbeat = std::function<void()>;

/// Takes batches until the stopping rule is met. `take(count)` returns the times of a batch.
inline kernel_time sample_until_sure(const std::function<std::vector<double>(std::size_t)>& take,
                                     const stats::stopping_goal& goal, double sample_cost,
                                     const heartbeat& beat) {
  constexpr double largest_batch = 64;
  stats::stopping_rule rule(goal);
  const stopwatch clock;
  while (true) {
    const double start = clock.elapsed();
    // As far as the rule's first verdict, and then by an eighth: the wait after each batch costs
    // little, and so does overshooting the goal.
    const double wanted = std::max(stats::stopping_rule::shortest_watch - start, start / 8);
    const double fitting =
        std::min(std::ceil(wanted / sample_cost), std::floor((goal.budget - start) / sample_cost));
    const double count = std::clamp(fitting, 1.0, largest_batch);
    const std::vector<double> times = take(static_cast<std::size_t>(count));
    const double end = clock.elapsed();
    sample_cost = (end - start) / count;
    beat();
    if (const auto stop = rule.add(times, end)) {
      kernel_time time;
      static_cast<stats::estimate&>(time) = stats::estimate_median(rule.samples());
      time.samples = rule.samples();
      time.stop = *stop;
      time.resolution = goal.resolution;
      return time;
    }
  }
}

inline kernel_time time_on_host(const resident_case& subject, const body_facts& facts,
                                const stats::stopping_goal& goal, const heartbeat& beat) {
  const auto take = [&](std::size_t count) {
    std::vector<double> times(count);
    for (double& time : times) {
      subject.reset();
      const stopwatch clock;
      subject.run();
      time = clock.elapsed();
    }
    return times;
  };
  kernel_time time = sample_until_sure(take, goal, facts.sample_cost, beat);
  time.cache = cache_state::warm;  // nothing empties the CPU's caches
  return time;
}

inline kernel_time time_on_device(const resident_case& subject, const body_facts& facts,
                                  const timer_choice& choice, const stats::stopping_goal& goal,
                                  const heartbeat& beat) {
  const auto clock = choice.make();
  sampler source(subject, facts);
  std::optional<std::size_t> launches;
  std::vector<double> busy;
  std::vector<double> clocks;
  const auto take = [&](std::size_t count) {
    std::vector<double> times;
    for (const auto& read : take_batch(*subject.device, *clock, {count, &source})) {
      if (!read) continue;
      times.push_back(read->time);
      launches = read->launches;
      if (read->busy) busy.push_back(*read->busy);
    }
    clocks.push_back(subject.device->sm_clock_hz());
    return times;
  };
  kernel_time time = sample_until_sure(take, goal, facts.sample_cost, beat);
  time.cache = subject.cache;
  time.gated = source.gated();
  time.launches = launches ? launches : facts.launches;
  time.sm_clock_hz = stats::median(clocks);
  if (busy.size() >= time.samples.size()) {
    time.busy = stats::median(std::span(busy).last(time.samples.size()));
  }
  return time;
}

/// What a timer reads for an empty kernel. It is measured once a process.
inline double timer_floor(gpu& device, const timer_choice& choice, cache_state cache) {
  thread_local std::vector<named_figure> known;
  const std::string key = device.info().uuid + choice.name + name_of(cache);
  if (const auto floor = find_figure(known, key)) return *floor;
  const resident_case empty{&device, [] {}, [&] { device.kernels().empty(device.stream()); },
                            cache};
  const stats::stopping_goal briefly{.budget = 0.004};
  const body_facts facts{.gate_limit = 0.01, .sample_cost = 1e-3};
  const double floor = time_on_device(empty, facts, choice, briefly, [] {}).median;
  known.push_back({key, floor});
  return floor;
}

}  // namespace tare::detail
