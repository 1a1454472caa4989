#pragma once

// What tells cases apart: the rows and columns of a table, and the x and the series of a chart.

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/report/groups.hpp>

namespace tare::report {

/// What stands for the policy and the workload among the names of axes.
inline constexpr const char* policy_dimension = "[memory]";
inline constexpr const char* workload_dimension = "[workload]";

struct dimension {
  std::string label;
  /// The axes, or the policy or workload, for which it stands.
  std::vector<std::string> covers;
  /// Empty for a case that does not have it.
  std::function<std::optional<axis_value>(const case_result&)> value;
  std::string unit = "count";

  [[nodiscard]] std::string text(const case_result& result) const {
    const auto held = value(result);
    return held ? short_text(*held) : "";
  }
};

inline dimension by_axis(const std::string& name) {
  return {name, {name}, [name](const case_result& result) {
            const axis_value* value = find_axis(result.axes, name);
            return value != nullptr ? std::optional(*value) : std::nullopt;
          }};
}

/// Several axes as one, with `separator` between their values.
inline dimension by_axes(const std::vector<std::string>& names,
                         const std::string& separator = " ") {
  return {text::join(names, separator), names, [=](const case_result& result) {
            std::vector<std::string> values;
            for (const auto& name : names) values.push_back(axis_text(result, name));
            return std::optional<axis_value>(text::join(values, separator));
          }};
}

inline dimension by_policy() {
  return {"policy", {policy_dimension}, [](const case_result& result) {
            return std::optional<axis_value>(result.memory.empty() ? "lambda" : result.memory);
          }};
}

inline dimension by_workload() {
  return {"workload", {workload_dimension}, [](const case_result& result) {
            return std::optional<axis_value>(result.workload);
          }};
}

/// How some cases are named.
struct naming {
  std::vector<dimension> varying;  ///< between them they tell the cases apart
  std::string shared;              ///< what all have in common: `saxpy repeats=1 [pinned]`

  /// `n=2^20 pinned`: a word stands without its axis's name.
  [[nodiscard]] std::string text(const case_result& result) const {
    std::vector<std::string> parts;
    for (const dimension& each : varying) {
      const auto held = each.value(result);
      if (!held) continue;
      const bool word = std::holds_alternative<std::string>(*held);
      parts.push_back(word ? to_text(*held) : to_text(axis_setting{each.label, *held}));
    }
    return text::join(parts, " ");
  }
};

namespace detail {

inline bool varies(const case_list& cases, const dimension& along) {
  return std::ranges::any_of(cases, [&, first = along.text(*cases.front())](const case_result* r) {
    return along.text(*r) != first;
  });
}

inline std::vector<std::string> axes_but(const case_list& cases,
                                         const std::vector<std::string>& left_out) {
  std::vector<std::string> names = names_in(cases, &case_result::axes);
  std::erase_if(names, [&](const auto& name) { return std::ranges::count(left_out, name) > 0; });
  return names;
}

/// Each workload, with those of its axes that vary, or else with its first.
inline dimension by_point(const std::vector<case_group>& workloads,
                          const std::vector<std::string>& left_out) {
  std::unordered_map<std::string, std::vector<std::string>> named;
  for (const case_group& workload : workloads) {
    const std::vector<std::string> all = axes_but(workload.cases, left_out);
    auto& kept = named[workload.key];
    for (const auto& name : all) {
      if (varies(workload.cases, by_axis(name))) kept.push_back(name);
    }
    if (kept.empty() && !all.empty()) kept.push_back(all.front());
  }
  return {"workload", {workload_dimension}, [named](const case_result& result) {
            std::string name = result.workload;
            for (const auto& axis : result.axes) {
              if (std::ranges::count(named.at(result.workload), axis.name) > 0) {
                name += " " + to_text(axis);
              }
            }
            return std::optional<axis_value>(name);
          }};
}

}  // namespace detail

/// What varies among the cases and what does not, apart from the dimensions in `left_out`.
inline naming naming_of(const case_list& cases, const std::vector<std::string>& left_out = {}) {
  naming found;
  if (cases.empty()) return found;
  const case_result& first = *cases.front();
  const auto workloads = group_by(cases, &case_result::workload);
  if (workloads.size() > 1 && std::ranges::count(left_out, workload_dimension) == 0) {
    found.varying.push_back(detail::by_point(workloads, left_out));
  } else {
    if (workloads.size() == 1) found.shared = first.workload;
    for (const auto& name : detail::axes_but(cases, left_out)) {
      if (detail::varies(cases, by_axis(name))) {
        found.varying.push_back(by_axis(name));
      } else {
        found.shared += " " + name + "=" + axis_text(first, name);
      }
    }
  }
  if (std::ranges::count(left_out, policy_dimension) > 0) return found;
  if (detail::varies(cases, by_policy())) {
    found.varying.push_back(by_policy());
  } else {
    found.shared += policy_suffix(first);
  }
  return found;
}

}  // namespace tare::report
