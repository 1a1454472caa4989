#pragma once

// `--verbose` and `--baseline`, which `run` and `report` share.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/registry/axis_text.hpp>
#include <tare/report/baseline.hpp>
#include <tare/report/options.hpp>

namespace tare::cli {

inline void add_report_options(CLI::App& command, report_request& asked) {
  command.add_flag("--verbose", asked.options.verbose, "Show every figure of every case");
  command
      .add_option_function<std::string>(
          "--baseline", [&asked](const std::string& typed) { asked.baseline.push_back(typed); },
          "Give each case's speed-up over this variant; also memory=POLICY and workload=NAME")
      ->type_name("AXIS=VALUE")
      ->trigger_on_parse();
}

/// Some cases, by their places. Only their names, policies and axes are read.
struct case_source {
  std::size_t count = 0;
  std::function<case_result(std::size_t)> named;
};

/// Whether `typed` means this value, in any spelling that `-a` takes.
inline bool spells(const std::string& typed, const axis_value& value) {
  try {
    if (std::holds_alternative<bool>(value)) {
      return detail::parse_word({.holds = detail::axis::kind::flag}, typed) == value;
    }
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      return parse_number(typed) == static_cast<number>(*integer);
    }
    if (const auto* real = std::get_if<double>(&value)) {
      return static_cast<double>(parse_number(typed)) == *real;
    }
  } catch (const input_error&) {
    return false;
  }
  return detail::without_blanks(typed) == detail::without_blanks(to_text(value));
}

/// The axis that `name` means: one of the cases' own, or else their policy or workload.
inline std::string baseline_axis(const std::string& name, const case_source& cases) {
  std::vector<std::string> known;
  for (std::size_t index = 0; index < cases.count; ++index) {
    for (const auto& axis : cases.named(index).axes) {
      if (axis.name == name) return name;
      if (std::ranges::count(known, axis.name) == 0) known.push_back(axis.name);
    }
  }
  if (name == "memory" || name == "policy") return report::policy_dimension;
  if (name == "workload") return report::workload_dimension;
  known.insert(known.end(), {"memory", "workload"});
  throw input_error("--baseline: no case has the axis " + text::in_quotes(name) + "; choose from " +
                    text::join(known));
}

inline axis_setting baseline_setting(const std::string& typed, const case_source& cases) {
  constexpr std::size_t most_offered = 12;
  const std::size_t equals = typed.find('=');
  if (equals == std::string::npos) {
    throw input_error("--baseline takes AXIS=VALUE, and not " + text::in_quotes(typed));
  }
  const auto trimmed = [](const std::string& part) { return text::split(part, '\0').front(); };
  const std::string name = trimmed(typed.substr(0, equals));
  const std::string wanted = trimmed(typed.substr(equals + 1));
  const std::string axis = baseline_axis(name, cases);
  std::vector<std::string> known;
  for (std::size_t index = 0; index < cases.count; ++index) {
    const auto value = report::setting_of(cases.named(index), axis);
    if (!value) continue;
    if (spells(wanted, *value)) return {axis, *value};
    if (known.size() > most_offered || std::ranges::count(known, short_text(*value)) > 0) continue;
    known.push_back(known.size() < most_offered ? short_text(*value) : "...");
  }
  throw input_error("--baseline: no case has " + name + " = " + text::in_quotes(wanted) +
                    "; choose one of " + text::join(known));
}

/// Finds the values that were typed among the cases, and refuses one that is not there.
inline void choose_baseline(report_request& asked, const case_source& cases) {
  std::vector<axis_setting>& chosen = asked.options.baseline;
  for (const std::string& typed : asked.baseline) {
    axis_setting setting = baseline_setting(typed, cases);
    if (find_axis(chosen, setting.name) != nullptr) {
      throw input_error("--baseline takes one value of each axis, and " + text::in_quotes(typed) +
                        " is a second");
    }
    chosen.push_back(std::move(setting));
  }
}

}  // namespace tare::cli
