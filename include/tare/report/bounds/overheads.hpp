#pragma once

// Bounds that lie outside any kernel's code. They need no counters.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include <tare/report/bounds/verdict.hpp>

namespace tare::report::bounds {

/// The device idles for most of the time.
inline std::optional<verdict> idle_device(const case_result& result) {
  if (!result.kernel || !(result.kernel->median > 0)) return std::nullopt;
  const kernel_time& time = *result.kernel;
  const double busy = time.busy.value_or(time.median);
  if (busy / time.median >= threshold::most_of_the_time) return std::nullopt;
  const std::string share = percent(busy / time.median);
  const std::size_t launches = std::max<std::size_t>(time.launches.value_or(1), 1);
  const bool short_gaps =
      (time.median - busy) / static_cast<double>(launches) < threshold::launch_gap;
  const bool waits = result.timer == "wall";
  if (short_gaps && launches > (waits ? threshold::launches_in_a_wait : 1)) {
    return verdict{"bound by launch cost: over " + std::to_string(launches) +
                       " launches, the device is busy for only " + share + " of the time",
                   "fuse the kernels, or give each launch more work"};
  }
  if (short_gaps) return std::nullopt;  // it is the timer's own cost, round a short launch
  if (waits) {
    return verdict{"bound by the host: the device is busy for only " + share + " of the time",
                   "keep waits, allocations and pageable copies out of the body"};
  }
  return verdict{
      "bound by what its stream waits for: its launches cover only " + share + " of the time",
      "look for host callbacks, prefetches and loops in graphs"};
}

/// The device spends most of its time on copies and memsets.
inline std::optional<verdict> copying(const case_result& result) {
  double copies = 1;
  for (const kernel_facts& kernel : result.kernels) copies -= kernel.share;
  const bool all_listed = result.kernels.size() < most_listed_kernels;
  if (!all_listed || copies <= threshold::most_of_the_time) return std::nullopt;
  const bool traced = !result.kernels.empty() || (result.kernel && result.kernel->launches > 0U);
  if (!traced) return std::nullopt;
  return verdict{
      "bound by copies and memsets, which take " + percent(copies) + " of the device's time",
      "move fewer bytes, or overlap the copies with kernels"};
}

/// The main kernel is hardly longer than an empty one, of one block or of as many as it has.
inline std::optional<verdict> launch_cost(const readings& seen) {
  const case_result& result = seen.result();
  const kernel_facts* kernel = seen.kernel();
  if (kernel == nullptr || kernel->launches == 0) return std::nullopt;
  // Many samples tell more than the one traced run, where they are of this kernel alone.
  const bool sampled = result.kernel && result.timer == "activity" && result.kernel->launches == 1U;
  const double each =
      sampled ? result.kernel->median : kernel->time / static_cast<double>(kernel->launches);
  const double per_block = each / std::max(kernel->grid.count(), 1.0);
  if (each >= threshold::short_launch && kernel->launches == 1 &&
      per_block < threshold::short_block) {
    return verdict{"bound by launch cost: the card starts one of its " +
                       text::fixed(kernel->grid.count(), 0) + " blocks every " +
                       text::time(per_block) + ", which is about as fast as it can",
                   "use fewer blocks, with more threads or more work for each"};
  }
  if (each >= threshold::short_launch) return std::nullopt;
  std::string bound =
      "bound by launch cost: " +
      (kernel->launches > 1 ? "each of its " + std::to_string(kernel->launches) + " launches"
                            : "it") +
      " takes " + text::time(each);
  if (sampled && result.kernel->floor) {
    bound += ", and an empty kernel " + text::time(*result.kernel->floor);
  }
  return verdict{bound, "give a launch more work, or fuse the kernel with its neighbours"};
}

}  // namespace tare::report::bounds
