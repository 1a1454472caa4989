#pragma once

// Every figure that some cases have.

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tare/report/baseline.hpp>
#include <tare/report/figures.hpp>
#include <tare/report/options.hpp>

namespace tare::report {

/// The speed-ups that `asked` calls for, if any. Life cycles are compared between policies, and
/// where there is no kernel time.
inline std::vector<figure> speed_ups_of(const results& run, const options& asked) {
  if (asked.baseline.empty()) return {};
  const baselines chosen(all_cases(run), asked.baseline);
  std::vector<figure> figures = chosen.kernel_speed_up();
  const auto lacks_kernel_time = [](const case_result& r) { return r.phases && !r.kernel; };
  if (find_axis(asked.baseline, policy_dimension) != nullptr ||
      std::ranges::any_of(run.cases, lacks_kernel_time)) {
    for (figure& each : chosen.life_cycle_speed_up()) figures.push_back(std::move(each));
  }
  return figures;
}

/// The built-in figures, then `more`, and then the cases' values and counters. Counters whose short
/// labels would be alike keep their names.
inline std::vector<figure> figures_of(const case_list& cases, const std::vector<figure>& more) {
  std::vector<figure> all = built_in_figures();
  all.insert(all.end(), more.begin(), more.end());
  std::unordered_set<std::string> seen;
  for (const case_result* result : cases) {
    for (const named_figure& each : result->values) {
      if (seen.insert(each.name).second) all.push_back(value_figure(each.name, each.unit));
    }
  }
  const std::vector<std::string> counters = names_in(cases, &case_result::counters);
  std::unordered_map<std::string, int> uses;
  for (const auto& name : counters) ++uses[counter_label(name)];
  for (const auto& name : counters) {
    all.push_back(counter_figure(name));
    if (uses[all.back().label] > 1) all.back().label = name;
  }
  return all;
}

}  // namespace tare::report
