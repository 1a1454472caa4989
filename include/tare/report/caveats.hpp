#pragma once

// What a reader must know before trusting a case.

#include <string>
#include <utility>
#include <vector>

#include <tare/report/rates.hpp>
#include <tare/report/units.hpp>
#include <tare/result/case_result.hpp>
#include <tare/support/text.hpp>

namespace tare::report {

/// `skipped: ...` or `failed in check: ...`; empty for a case that is ok.
inline std::string status_text(const case_result& result) {
  if (result.status == status::ok) return "";
  return name_of(result.status) + (result.step.empty() ? "" : " in " + result.step) + ": " +
         result.reason;
}

/// Whether a line of the `reason` of a case that is ok is about that case's own standing. The
/// others are about the run, such as counters that were not permitted.
inline bool is_caveat(const std::string& line) {
  return line.starts_with(not_verified) || line.starts_with(not_timed);
}

/// How the caveat starts of a case whose times fall in two groups.
inline constexpr const char* two_clusters = "two clusters";

/// What the samples themselves show that a reader must know.
inline std::vector<std::string> sample_caveats(const kernel_time& time, const std::string& timer) {
  std::vector<std::string> found;
  if (!time.gated && timer != "wall") {
    found.emplace_back("ungated, so the host's launch gaps are included");
  }
  if (time.stop == stats::stop_reason::not_steady) {
    found.emplace_back("not steady: the time was still drifting when the budget ran out");
  } else if (time.stop == stats::stop_reason::budget) {
    found.emplace_back("the budget ran out before the precision was reached");
  }
  if (const auto& two = time.clusters) {
    found.push_back(std::string(two_clusters) + ": " + text::percent(1 - two->slow_share, 0) +
                    " of the samples at " + text::time(two->fast) + ", and the others at " +
                    text::time(two->slow));
  }
  if (time.first_run && time.busy) {
    found.push_back(std::string("the first run was ") +
                    (*time.first_run > *time.busy ? "slower" : "faster") +
                    " than the later ones (" + text::time(*time.first_run) +
                    " on the device, then " + text::time(*time.busy) +
                    "): if the body changes data that it reads, put that back with measure's reset "
                    "argument or the workload's reset, or declare it as a buffer");
  }
  if (const auto& load = time.sustained; load && !load->reason.empty() && load->reason != "none") {
    found.push_back(
        "the kernel time is a burst on a rested card; under sustained load the clock is "
        "held down by: " +
        load->reason);
  }
  return found;
}

/// What a reader must know before trusting the time of a case that is ok.
inline std::vector<std::string> caveats(const case_result& result) {
  std::vector<std::string> found;
  if (result.status != status::ok) return found;
  if (ran_on_host(result) && (result.kernel || result.phases)) {
    found.emplace_back(result.memory.empty() ? "it ran on the CPU, not on a GPU"
                                             : "the CPU reference was timed, not a GPU");
  }
  if (!result.verified && result.reason.find(not_verified) == std::string::npos) {
    found.emplace_back(not_verified);
  }
  for (const auto& line : text::split(result.reason, '\n')) {
    if (is_caveat(line)) found.push_back(line);
  }
  if (!result.kernel) return found;
  if (above_compute_peak(result)) {
    found.push_back(std::string("the FLOP rate is above the card's ") +
                    label_of(result.work.arithmetic) + " peak of " +
                    text_in("FLOP/s", compute_peak(result)) +
                    ", so work() probably names the wrong arithmetic or count");
  }
  for (auto& each : sample_caveats(*result.kernel, result.timer)) found.push_back(std::move(each));
  return found;
}

inline constexpr const char* debug_build_warning =
    "This is a debug build: its times say little about optimised code.";

}  // namespace tare::report
