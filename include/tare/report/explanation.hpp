#pragma once

// What bounds a case, in a sentence or two. It needs only the case's result, and so no GPU.

#include <string>

#include <tare/report/bounds/by_counters.hpp>
#include <tare/report/bounds/by_rates.hpp>
#include <tare/report/bounds/overheads.hpp>
#include <tare/result/case_result.hpp>

namespace tare::report {

/// What bounds the kernel that takes most of a case's time, how near that bound it is, the figures
/// that show why, and what to change. Empty unless the case went through the explain pass.
inline std::string explanation_of(const case_result& result) {
  if (!result.explain || result.status != status::ok) return "";
  if (const auto found = bounds::idle_device(result)) return found->sentences("");
  if (const auto found = bounds::copying(result)) return found->sentences("");
  const bounds::readings seen(result);
  const bool several = result.kernels.size() > 1;
  const std::string main = several ? brief_name(result.kernels[0]) + ", with " +
                                         bounds::percent(result.kernels[0].share) +
                                         " of the device's time"
                                   : "";
  if (seen.counted() && !seen.of_whole_run()) {
    return bounds::judge_by_counters(seen).sentences(several ? main + "," : "");
  }
  const auto whole =
      seen.counted() ? bounds::judge_by_counters(seen) : bounds::judge_by_rates(seen);
  return whole.sentences("") +
         (several ? " That is of all its kernels together; the longest is " + main + "." : "");
}

}  // namespace tare::report
