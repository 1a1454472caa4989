#pragma once

// tare chooses each case's timer by what its body does. Cases that the report ranks or divides by
// one another must share one, so those that got another are measured again.

#include <algorithm>
#include <string>

#include <tare/report/groups.hpp>
#include <tare/timer/event.hpp>
#include <tare/timer/wall.hpp>

namespace tare::detail {

inline report::case_list timed_on_gpu(const report::case_list& cases) {
  return report::cases_where(cases,
                             [](const case_result& r) { return r.kernel && !r.device.empty(); });
}

/// The name of a timer that suits each of some cases with a kernel time: the one that they have, if
/// they all have it.
inline std::string timer_to_share(const report::case_list& rivals) {
  if (!report::mixes_timers(rivals)) return rivals.front()->timer;
  // An ungated body may work on a stream that events cannot see.
  const auto needs_wall = [](const case_result* r) { return !r->kernel->gated; };
  return std::ranges::any_of(rivals, needs_wall) ? wall_timer::name : event_timer::name;
}

}  // namespace tare::detail
