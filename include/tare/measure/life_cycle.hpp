#pragma once

// Step 4: from fresh allocations to freed memory, phase by phase.

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <tare/measure/kernel_time.hpp>
#include <tare/measure/placed_buffers.hpp>
#include <tare/result/settings.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::detail {

/// The clocks stand still while a life cycle is verified.
inline life_cycle_time one_life_cycle(const case_setup& setup, std::size_t iterations,
                                      bool verify) {
  life_cycle_time time{.iterations = iterations};
  double verifying = 0;
  const stopwatch wall;
  stopwatch phase;
  {
    const placed_buffers buffers(setup);
    time.allocate = phase.lap();
    buffers.fill();
    time.fill = phase.lap();
    buffers.to_device();
    time.to_device = phase.lap();
    if (verify) {
      buffers.poison(true);
      verifying += phase.lap();
    }
    const auto body = buffers.bind();
    time.allocate += phase.lap();

    body();
    setup.wait();
    time.first_iteration = phase.lap();
    for (std::size_t done = 1; done < iterations; ++done) body();
    if (iterations > 1) setup.wait();
    time.kernel = time.first_iteration + phase.lap();

    buffers.to_host();
    time.to_host = phase.lap();
    if (verify) {
      setup.data.check(setup.subject, setup.plans, buffers.host());
      verifying += phase.lap();
    }
  }
  setup.wait();
  time.free = phase.lap();
  time.total = wall.elapsed() - verifying;
  return time;
}

inline life_cycle_time time_life_cycle(const case_setup& setup, const settings& asked,
                                       const heartbeat& beat) {
  constexpr std::size_t most_cycles = 3;
  // The reference is the answer of one run, so an iterated life cycle needs a single one beside it.
  const bool iterated = asked.iterations > 1;
  if (iterated) one_life_cycle(setup, 1, true);

  const stopwatch clock;
  std::array<life_cycle_time, most_cycles> cycles;
  std::vector<double> totals;
  while (totals.empty() ||
         (totals.size() < most_cycles && clock.elapsed() + totals.back() <= asked.budget)) {
    life_cycle_time& next = cycles.at(totals.size());
    next = one_life_cycle(setup, asked.iterations, !iterated && totals.empty());
    totals.push_back(next.total);
    beat();
  }
  const std::vector<double> sorted = stats::in_order(totals);
  const auto middle = std::find(totals.begin(), totals.end(), sorted[(sorted.size() - 1) / 2]);
  life_cycle_time time = cycles[static_cast<std::size_t>(middle - totals.begin())];
  time.totals = totals;
  return time;
}

}  // namespace tare::detail
