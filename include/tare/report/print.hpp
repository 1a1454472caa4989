#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

#include <tare/report/caveats.hpp>
#include <tare/report/figures.hpp>

namespace tare {

namespace detail {

inline constexpr std::size_t most_printed_kernels = 3;

/// The figures of the groups from `first` to `last` that a case has, with commas between them.
inline std::string phrases(const case_result& result, report::figure_group first,
                           report::figure_group last) {
  std::string said;
  for (const report::figure& each : report::built_in_figures()) {
    if (each.group < first || each.group > last) continue;
    const std::string value = each.text(result);
    if (value.empty()) continue;
    std::string phrase = each.phrase.empty() ? each.label + " {}" : each.phrase;
    if (!said.empty() && !phrase.starts_with(' ')) said += ", ";
    said += phrase.replace(phrase.find("{}"), 2, value);
  }
  return said;
}

inline std::string phrases(const case_result& result, report::figure_group group) {
  return phrases(result, group, group);
}

/// `60 samples, activity timer (floor 577 ns), cold cache, 1976 MHz, first call 134 µs`
inline std::string method_line(const case_result& result) {
  const kernel_time& time = *result.kernel;
  std::string line = std::to_string(time.samples.size()) + " samples, " + result.timer + " timer";
  if (time.floor) line += " (floor " + text::time(*time.floor) + ")";
  if (time.sm_clock_hz) line += std::string(", ") + name_of(time.cache) + " cache";
  const std::string conditions = phrases(result, report::figure_group::conditions);
  return conditions.empty() ? line : line + ", " + conditions;
}

}  // namespace detail

/// One case in a few lines.
inline std::string to_text(const case_result& result) {
  using group = report::figure_group;
  std::string lines = result.debug_build ? report::debug_build_warning + std::string("\n") : "";
  const auto add = [&](const char* separator, const std::string& part) {
    if (!part.empty()) lines += separator + part;
  };
  const auto add_line = [&](const std::string& part) { add("\n  ", part); };
  lines += case_name(result) + ":";
  add(" ", report::status_text(result));
  add(" ", detail::phrases(result, group::kernel, group::rates));
  if (result.kernel) add_line(detail::method_line(result));
  add_line(detail::phrases(result, group::sustained));
  if (result.phases) {
    add_line(detail::phrases(result, group::life_cycle));
    add(": ", detail::phrases(result, group::phases));
  }
  const auto add_listed = [&](const report::figure& each) {
    add_line(each.label + " " + (each.value(result) ? each.text(result) : "not measured"));
  };
  for (const auto& each : result.values) add_listed(report::value_figure(each.name, each.unit));
  for (const auto& each : result.counters) add_listed(report::counter_figure(each.name));
  for (std::size_t at = 0; at < result.kernels.size() && at < detail::most_printed_kernels; ++at) {
    add_line(report::kernel_line(result.kernels[at]));
  }
  if (result.kernels.size() > detail::most_printed_kernels) add_line("and shorter kernels");
  add_line(report::local_memory_remark(result));
  if (result.explain) add_line(result.explain->text);
  if (result.checked_runs > 0) {
    add_line(text::counted(result.checked_runs, "run", "runs") + " checked");
  }
  if (result.worst_error) {
    add(", worst error ", text::significant(*result.worst_error, 2) + " of the tolerance");
  }
  if (result.verified) add_line("verified");
  for (const auto& caveat : report::caveats(result)) add_line(caveat);
  return lines + "\n";
}

/// Writes a case to standard output.
inline void print(const case_result& result) {
  static_cast<void>(std::fputs(to_text(result).c_str(), stdout));
}

}  // namespace tare
