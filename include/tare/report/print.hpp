#pragma once

#include <cstdio>
#include <string>

#include <tare/report/figures.hpp>

namespace tare {

/// One case in a few lines.
inline std::string to_text(const case_result& result) {
  std::string lines = result.debug_build ? report::debug_build_warning + std::string("\n") : "";
  lines += case_name(result) + ":";
  const auto add = [&](const char* separator, const std::string& part) {
    if (!part.empty()) lines += separator + part;
  };
  add(" ", report::status_text(result));
  if (const auto& time = result.kernel) {
    add(" ", text::time(time->median));
    add(" ", report::interval_text(*time));
    add(", ", report::bandwidth_text(result));
    add(", ", report::compute_text(result));
    add("\n  ", std::to_string(time->samples.size()) + " samples, " + result.timer + " timer");
    if (time->floor) add(" ", "(floor " + text::time(*time->floor) + ")");
    if (time->sm_clock_hz) add(", ", name_of(time->cache) + std::string(" cache"));
    add(", ", report::clock_text(time->sm_clock_hz));
    if (result.first_call) add(", ", "first call " + text::time(*result.first_call));
  }
  if (const auto& cycle = result.phases) {
    add("\n  ", "life cycle " + text::time(cycle->total) + ":");
    for (const auto& [name, phase] : life_cycle_phases) {
      add(phase == &life_cycle_time::allocate ? " " : ", ",
          name + (" " + text::time(*cycle.*phase)));
    }
  }
  for (const auto* figures : {&result.values, &result.counters}) {
    for (const auto& [name, value] : *figures) {
      add("\n  ", name + " " + (value ? report::figure_text(value) : "not measured"));
    }
  }
  if (result.verified) add("\n  ", "verified");
  for (const auto& caveat : report::caveats(result)) add("\n  ", caveat);
  return lines + "\n";
}

/// Writes a case to standard output.
inline void print(const case_result& result) {
  static_cast<void>(std::fputs(to_text(result).c_str(), stdout));
}

}  // namespace tare
