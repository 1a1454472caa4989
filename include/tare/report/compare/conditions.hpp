#pragma once

// What must be alike in two runs before their times can be called the same.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <tare/report/units.hpp>
#include <tare/result/results.hpp>

namespace tare::report {

/// Readings of one steady SM clock agree more closely than this.
inline constexpr double same_clock = 0.01;

struct difference {
  std::string what;
  std::string before;
  std::string after;
};

/// A case, with the run that it is from.
struct case_in_run {
  const results* run = nullptr;
  const case_result* result = nullptr;

  /// Its GPU, or null. A case that names none ran on the first, unless it ran on the host.
  [[nodiscard]] const device_info* device() const {
    if (ran_on_host(*result) || run->context.devices.empty()) return nullptr;
    const device_info* named = device_of(*run, *result);
    return named != nullptr ? named : &run->context.devices.front();
  }
};

namespace detail {

inline std::string card_text(const device_info* device) {
  if (device == nullptr) return "none";
  return device->name + (device->uuid.empty() ? "" : " (" + device->uuid + ")");
}

/// NVBench's files name only the model.
inline bool may_be_one_card(const device_info* first, const device_info* second) {
  return first != nullptr && second != nullptr && first->name == second->name &&
         (first->uuid.empty() || second->uuid.empty());
}

inline std::string build_text(const case_in_run& side) {
  return side.result->debug_build || side.run->context.build_type == "Debug" ? "debug"
                                                                             : "optimised";
}

/// The clock that the samples saw, or else the card's highest.
inline double clock_of(const case_in_run& side, bool seen) {
  if (seen) return *side.result->kernel->sm_clock_hz;
  return side.device() != nullptr ? side.device()->sm_clock_hz : 0;
}

}  // namespace detail

/// How the conditions differ for a time that both cases have: the kernel time or the life cycle.
inline std::vector<difference> differences(const case_in_run& before, const case_in_run& after,
                                           bool of_kernel) {
  std::vector<difference> found;
  const auto note = [&](const char* what, const std::string& old, const std::string& now) {
    if (old != now) found.push_back({what, old, now});
  };
  const case_result& old = *before.result;
  const case_result& now = *after.result;
  if (!detail::may_be_one_card(before.device(), after.device())) {
    note("card", detail::card_text(before.device()), detail::card_text(after.device()));
  }
  note("build", detail::build_text(before), detail::build_text(after));

  const bool seen = old.kernel && now.kernel && old.kernel->sm_clock_hz && now.kernel->sm_clock_hz;
  const double old_clock = detail::clock_of(before, seen);
  const double new_clock = detail::clock_of(after, seen);
  if (std::abs(new_clock - old_clock) > same_clock * std::max(old_clock, new_clock)) {
    note("clock", text_in("Hz", old_clock), text_in("Hz", new_clock));
  }
  if (of_kernel) {
    const auto gate = [](const kernel_time& time) { return time.gated ? "gated" : "ungated"; };
    note("timer", old.timer, now.timer);
    note("cache state", name_of(old.kernel->cache), name_of(now.kernel->cache));
    if (old.timer == now.timer) note("gate", gate(*old.kernel), gate(*now.kernel));
  } else {
    note("number of iterations", std::to_string(old.phases->iterations),
         std::to_string(now.phases->iterations));
  }
  return found;
}

}  // namespace tare::report
