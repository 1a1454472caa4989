#pragma once

// tare chooses each case's timer by what its body does. Cases that the report ranks or divides by
// one another must share one, so those that got another are measured again.

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <tare/report/groups.hpp>
#include <tare/timer/event.hpp>
#include <tare/timer/wall.hpp>

namespace tare::detail {

/// For each timer's name, the indices of the cases that are to be measured again with it.
inline std::map<std::string, std::vector<std::size_t>> cases_to_time_again(const results& run) {
  const report::case_list on_gpu = report::cases_where(
      report::all_cases(run), [](const case_result& r) { return r.kernel && !r.device.empty(); });
  // An ungated body may work on a stream that events cannot see.
  const auto needs_wall = [](const case_result* r) { return !r->kernel->gated; };
  std::map<std::string, std::vector<std::size_t>> again;
  for (const auto& [problem, rivals] : report::group_by(on_gpu, problem_name)) {
    if (!report::mixes_timers(rivals)) continue;
    const std::string shared =
        std::ranges::any_of(rivals, needs_wall) ? wall_timer::name : event_timer::name;
    for (const case_result* each : rivals) {
      if (each->timer != shared) again[shared].push_back(*each->index);
    }
  }
  return again;
}

}  // namespace tare::detail
