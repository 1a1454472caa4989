#pragma once

// What can be said of a kernel with no counters: from its facts, and the work that it states.

#include <algorithm>
#include <string>

#include <tare/report/bounds/overheads.hpp>
#include <tare/report/bounds/verdict.hpp>
#include <tare/report/rates.hpp>

namespace tare::report::bounds {

/// The stated work is that of a whole run, and so is this verdict.
inline verdict judge_by_rates(const readings& seen) {
  const case_result& result = seen.result();
  const double bandwidth = bandwidth_share(result);
  const double compute = above_compute_peak(result) ? 0 : compute_share(result);
  const std::string arithmetic = label_of(result.work.arithmetic) + std::string(" arithmetic");
  const auto near = [&](const std::string& unit, double share, const char* advice) {
    return verdict{
        "probably bound by " + unit + ", whose stated work runs at " + percent(share) + " of peak",
        advice}
        .with(seen, {spills});
  };
  if (compute >= threshold::bounding_share && (compute > bandwidth || served_by_cache(result))) {
    return near(arithmetic, compute, "do less arithmetic, or use a narrower format");
  }
  if (bandwidth >= threshold::bounding_share && !served_by_cache(result)) {
    return near("DRAM", bandwidth, "move fewer bytes");
  }
  if (const auto found = launch_cost(seen)) return *found;
  const char* const ask = "hardware counters would tell more";
  if (multiprocessors_used(seen.kernel()) < threshold::enough_multiprocessors) {
    return verdict{"probably bound by too few blocks", ask}.with(seen, {small_grid, spills});
  }
  verdict unknown{"the bound is not known without counters", ask};
  if (served_by_cache(result)) {
    unknown.bound += ", but it is not DRAM, since the stated bytes move faster than its peak";
  } else if (bandwidth > 0 || compute > 0) {
    unknown.bound += ", and the stated work reaches only " + percent(std::max(bandwidth, compute)) +
                     " of the peak of " + (bandwidth > compute ? "DRAM" : arithmetic);
  } else {
    unknown.advice = "state the workload's work(), to compare its rates with the card's peaks";
  }
  return unknown.with(seen, {spills, small_grid, low_occupancy, divergence});
}

}  // namespace tare::report::bounds
