#pragma once

// What bounds a kernel, by its counters: the busiest unit if that is busy enough, or else what
// keeps all the units waiting.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include <tare/report/bounds/overheads.hpp>
#include <tare/report/bounds/units.hpp>
#include <tare/report/bounds/verdict.hpp>

namespace tare::report::bounds {

namespace detail {

inline verdict bound_by_unit(const readings& seen, const unit& busiest) {
  const unit& named = leading_part(seen, busiest);
  verdict found{
      std::string("bound by ") + named.name + ", at " + percent(seen.share(named.use)) + " of peak",
      named.advice};
  switch (named.is) {
    case unit::kind::memory:
      found.with(seen, {spills, uncoalesced_loads, uncoalesced_stores});
      break;
    case unit::kind::on_chip_memory:
      found.with(seen, {shared_atomics, bank_conflicts, shuffles, spills, uncoalesced_loads,
                        uncoalesced_stores});
      break;
    case unit::kind::arithmetic: found.with(seen, {divergence, spills}); break;
  }
  // More warps cannot help a part whose whole is saturated.
  if (seen.share(busiest.use) < threshold::saturated_share) {
    found.with(seen, {small_grid, low_occupancy});
  }
  if (named.use == metric::dram && seen.share(named.use) < threshold::saturated_share) {
    found.advice = "keep more bytes in flight with wider or several loads a thread, or move fewer";
  }
  return found;
}

/// A reason for which a warp cannot issue.
struct stall {
  explain_metric cycles;
  const char* doing;
  const char* advice;
};

// clang-format off
inline constexpr std::array stalls{
    stall{metric::memory_wait, "waiting for loads",
          "keep more loads in flight: make them wider, or give a thread several that are independent"},
    stall{metric::shared_wait, "waiting for shared memory or special functions",
          "give a thread independent work to do meanwhile"},
    stall{metric::result_wait, "waiting for their last instruction's result",
          "give a thread several independent chains of arithmetic"},
    stall{metric::barrier_wait, "at barriers",
          "even out the warps' work between barriers, or use fewer barriers or smaller blocks"},
    stall{metric::fence_wait, "at memory fences", "use fewer fences, or ones of narrower scope"},
    stall{metric::queue_wait, "queueing to load or store", "use fewer and wider loads and stores"},
    stall{metric::store_wait, "waiting for their stores and atomics to finish",
          "write neighbouring addresses, and use fewer atomics"},
    stall{metric::fetch_wait, "waiting for instructions", "unroll and inline less"},
    stall{metric::sleep, "asleep", "sleep less"}};
// clang-format on

inline const stall& longest_stall(const readings& seen) {
  return *std::ranges::max_element(stalls, {},
                                   [&](const stall& each) { return seen[each.cycles]; });
}

/// The share of their time that warps spend in the longest stall.
inline double stalled_share(const readings& seen) {
  return std::min(seen.ratio(longest_stall(seen).cycles, metric::warp_cycles), 1.0);
}

inline std::optional<finding> main_stall(const readings& seen) {
  const double share = stalled_share(seen);
  if (share < threshold::notable_stall) return std::nullopt;
  return finding{"warps spend " + percent(share) + " of their time " + longest_stall(seen).doing,
                 ""};
}

}  // namespace detail

/// The case must have been counted.
inline verdict judge_by_counters(const readings& seen) {
  const unit& busiest = busiest_unit(seen);
  const double use = seen.share(busiest.use);
  if (use >=
      (busiest.use == metric::atomics ? threshold::bounding_atomics : threshold::bounding_share)) {
    return detail::bound_by_unit(seen, busiest);
  }
  if (const auto found = launch_cost(seen)) return *found;

  const std::string nearest =
      ", with no unit above " + percent(std::ceil(100 * use) / 100) + " of peak";
  const char* const advice = detail::longest_stall(seen).advice;
  if (multiprocessors_used(seen.kernel()) < threshold::enough_multiprocessors) {
    const bool waits = detail::stalled_share(seen) > threshold::most_of_the_time;
    return verdict{"bound by too few blocks" + (waits ? " to hide latency" + nearest : nearest),
                   advice}
        .with(seen, {small_grid, detail::main_stall});
  }
  if (uneven_blocks(seen)) {
    return verdict{"bound by its slowest blocks" + nearest, advice}.with(seen, {uneven_blocks});
  }
  return verdict{"bound by latency" + nearest, advice}.with(
      seen, {detail::main_stall, host_memory, spills, small_grid, low_occupancy, shared_atomics,
             bank_conflicts, uncoalesced_loads, uncoalesced_stores, divergence});
}

}  // namespace tare::report::bounds
