#pragma once

// Bounds that lie outside any kernel's code. They need no counters.

#include <cstddef>
#include <optional>
#include <string>

#include <tare/report/bounds/verdict.hpp>

namespace tare::report::bounds {

/// The device idles for most of the time, or spends it on copies.
inline std::optional<verdict> outside_kernels(const case_result& result) {
  const std::size_t launches = result.kernel ? result.kernel->launches.value_or(0) : 0;
  if (launches > 0 && result.kernel->busy && result.kernel->median > 0) {
    const double busy = *result.kernel->busy;
    const bool waits = result.timer == "wall";
    if (const double share = busy / result.kernel->median;
        share < threshold::most_of_the_time && (waits || launches > 1)) {
      const std::string idle = "the device is busy for only " + percent(share) + " of the time";
      if (waits) {
        return verdict{"bound by the host: " + idle,
                       "keep waits, allocations and pageable copies out of the body"};
      }
      return verdict{
          "bound by launch cost: over " + std::to_string(launches) + " launches, " + idle,
          "fuse the kernels, or give each launch more work"};
    }
  }
  double copies = 1;
  for (const kernel_facts& kernel : result.kernels) copies -= kernel.share;
  const bool all_listed = result.kernels.size() < most_listed_kernels;
  if (!all_listed || copies <= threshold::most_of_the_time) return std::nullopt;
  if (result.kernels.empty() && launches == 0) return std::nullopt;  // nothing was traced
  return verdict{
      "bound by copies and memsets, which take " + percent(copies) + " of the device's time",
      "move fewer bytes, or overlap the copies with kernels"};
}

/// The main kernel is hardly longer than an empty one.
inline std::optional<verdict> launch_cost(const readings& seen) {
  const case_result& result = seen.result();
  const kernel_facts* kernel = seen.kernel();
  if (kernel == nullptr || kernel->launches == 0) return std::nullopt;
  // Many samples tell more than the one traced run, where they are of this kernel alone.
  const bool sampled = result.kernel && result.timer == "activity" && result.kernel->launches == 1U;
  const double each =
      sampled ? result.kernel->median : kernel->time / static_cast<double>(kernel->launches);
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
