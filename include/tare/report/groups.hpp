#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <tare/report/table.hpp>
#include <tare/result/results.hpp>

namespace tare::report {

inline case_list all_cases(const results& run) {
  case_list cases;
  for (const auto& result : run.cases) cases.push_back(&result);
  return cases;
}

template <std::predicate<const case_result&> Test>
case_list cases_where(const case_list& cases, const Test& passes) {
  case_list kept;
  for (const case_result* result : cases) {
    if (passes(*result)) kept.push_back(result);
  }
  return kept;
}

inline case_list ok_cases(const case_list& cases) {
  return cases_where(cases, [](const case_result& result) { return result.status == status::ok; });
}

inline case_list cases_of(const results& run, std::string_view workload) {
  return cases_where(all_cases(run),
                     [&](const case_result& result) { return result.workload == workload; });
}

/// Those that have a kernel time.
inline case_list timed_cases(const case_list& cases) {
  return cases_where(cases, [](const case_result& result) {
    return result.status == status::ok && result.kernel && result.kernel->median > 0;
  });
}

/// The case with the shortest kernel time, or null if none has one.
inline const case_result* fastest(const case_list& cases) {
  const case_result* best = nullptr;
  for (const case_result* each : timed_cases(cases)) {
    if (best == nullptr || each->kernel->median < best->kernel->median) best = each;
  }
  return best;
}

/// The value of one of a case's axes, as `-a` reads it; empty if it has no such axis.
inline std::string axis_text(const case_result& result, std::string_view name) {
  const axis_value* value = find_axis(result.axes, name);
  return value != nullptr ? short_text(*value) : "";
}

struct case_group {
  std::string key;
  case_list cases;
};

/// Groups in the order of their first cases. `key_of` is a function or a member of the case.
template <std::invocable<const case_result&> Key>
std::vector<case_group> group_by(const case_list& cases, const Key& key_of) {
  std::vector<case_group> groups;
  std::unordered_map<std::string, std::size_t> places;
  for (const case_result* result : cases) {
    const std::string key = std::invoke(key_of, *result);
    const auto [place, added] = places.try_emplace(key, groups.size());
    if (added) groups.push_back({key, {}});
    groups[place->second].cases.push_back(result);
  }
  return groups;
}

/// Whether those of the cases that have a kernel time on a GPU got it from more than one timer.
inline bool mixes_timers(const case_list& cases) {
  const case_list timed =
      cases_where(cases, [](const case_result& r) { return r.kernel && !ran_on_host(r); });
  return group_by(timed, &case_result::timer).size() > 1;
}

/// The case under a memory policy, or null.
inline const case_result* under_policy(const case_list& cases, const std::string& memory) {
  for (const case_result* result : cases) {
    if (result->memory == memory) return result;
  }
  return nullptr;
}

/// The same whether a number was written as 1000000 or as 1e6.
inline std::string matching_text(const axis_value& value) {
  const auto* real = std::get_if<double>(&value);
  return real != nullptr && *real == std::floor(*real) ? text::fixed(*real, 0) : to_text(value);
}

/// The same for two cases of one name, policy and axes, in whatever order the axes stand.
inline std::string match_key(const case_result& result) {
  const auto part = [](const std::string& content) {
    return std::to_string(content.size()) + ":" + content;
  };
  std::vector<std::string> axes;
  for (const auto& axis : result.axes)
    axes.push_back(part(axis.name) + part(matching_text(axis.value)));
  std::sort(axes.begin(), axes.end());
  return part(result.workload) + part(result.memory) + text::join(axes, "");
}

/// The names in one of the cases' lists (axes, values, counters), each once, in order.
template <std::invocable<const case_result&> List>
std::vector<std::string> names_in(const case_list& cases, const List& list_of) {
  std::vector<std::string> names;
  std::unordered_map<std::string, bool> seen;
  for (const case_result* result : cases) {
    for (const auto& item : std::invoke(list_of, *result)) {
      if (seen.try_emplace(item.name).second) names.push_back(item.name);
    }
  }
  return names;
}

}  // namespace tare::report
