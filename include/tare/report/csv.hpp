#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <tare/report/explanation.hpp>
#include <tare/report/run_figures.hpp>

namespace tare::report {

/// A cell of text. One that a spreadsheet would run as a formula gets a leading apostrophe.
inline std::string csv_text(std::string_view content) {
  const std::size_t first = content.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos &&
                       std::string_view("=+-@\t\r").find(content[first]) != std::string_view::npos;
  std::string cell = formula ? "'" : "";
  for (const char letter : content) cell.append(letter == '"' ? 2 : 1, letter);
  return content.find_first_of(",;\"\r\n\t") == std::string_view::npos ? cell : '"' + cell + '"';
}

/// A cell that reads back as the same double; empty for a figure that is absent or not finite.
inline std::string csv_number(const std::optional<double>& value) {
  return value && std::isfinite(*value) ? text::exact(*value) : "";
}

inline std::string csv_row(const std::vector<std::string>& cells) {
  return text::join(cells, ",") + "\n";
}

namespace detail {

struct csv_column {
  std::string name;
  std::function<std::string(const case_result&)> cell;
  const char* prefix = nullptr;  ///< if a workload chose the name: for when that is taken
};

template <std::invocable<const case_result&> Text>
csv_column text_column(const std::string& name, const Text& text_of) {
  return {name, [=](const case_result& r) { return csv_text(std::invoke(text_of, r)); }};
}

inline csv_column figure_column(const figure& described) {
  csv_column column{described.key,
                    [=](const case_result& r) { return csv_number(described.value(r)); }};
  if (described.group == figure_group::values) column.prefix = "value_";
  if (described.group == figure_group::counters) column.prefix = "counter_";
  return column;
}

inline csv_column axis_column(const std::string& name) {
  return {name,
          [=](const case_result& r) -> std::string {
            const axis_value* value = find_axis(r.axes, name);
            if (value == nullptr) return "";
            return as_real(*value) ? to_text(*value) : csv_text(to_text(*value));
          },
          "axis_"};
}

/// tare's own columns keep their names, and then whichever comes first.
inline void make_names_distinct(std::vector<csv_column>& columns) {
  std::unordered_set<std::string> taken;
  for (const auto& column : columns) {
    if (column.prefix == nullptr) taken.insert(column.name);
  }
  std::vector<csv_column*> clashing;
  for (auto& column : columns) {
    if (column.prefix != nullptr && !taken.insert(column.name).second) clashing.push_back(&column);
  }
  for (csv_column* column : clashing) {
    while (!taken.insert(column->name).second) column->name.insert(0, column->prefix);
  }
}

/// Columns keep their places from one release to the next: a figure that is not named here follows
/// those that are.
inline std::vector<csv_column> csv_columns(const case_list& cases,
                                           const std::vector<figure>& speed_ups) {
  using result = const case_result&;
  std::vector<figure> rest = figures_of(cases, speed_ups);
  std::vector<csv_column> columns{text_column("workload", &case_result::workload),
                                  text_column("memory", &case_result::memory),
                                  text_column("timer", &case_result::timer)};
  const auto place = [&](const std::function<bool(const figure&)>& is_next) {
    for (const figure& each : rest) {
      if (!each.key.empty() && is_next(each)) columns.push_back(figure_column(each));
    }
    std::erase_if(rest, is_next);
  };
  const auto is_listed = [](const figure& each) {
    return each.group == figure_group::values || each.group == figure_group::counters;
  };
  const auto place_keys = [&](const char* keys) {
    for (const auto& key : text::split(keys, ' ')) {
      place([&](const figure& each) { return each.key == key && !is_listed(each); });
    }
  };
  for (const auto& name : names_in(cases, &case_result::axes)) columns.push_back(axis_column(name));
  columns.push_back(text_column("status", [](result r) { return name_of(r.status); }));
  columns.push_back(text_column("reason", &case_result::reason));
  columns.push_back(
      text_column("verified", [](result r) { return r.verified ? "true" : "false"; }));
  place_keys("median low high samples");
  columns.push_back(
      text_column("stop", [](result r) { return r.kernel ? name_of(r.kernel->stop) : ""; }));
  place_keys(
      "sm_clock_hz bytes_per_second flops_per_second first_call sampling_time phase_allocate "
      "phase_fill phase_to_device phase_kernel phase_to_host phase_free phase_total");
  place(is_listed);
  place_keys(
      "worst_error busy sustained_median sustained_sm_clock_hz sustained_watts sustained_joules "
      "items_per_second");
  columns.push_back(text_column(
      "arithmetic", [](result r) { return r.work.flops > 0 ? name_of(r.work.arithmetic) : ""; }));
  if (std::ranges::none_of(cases, [](const case_result* r) { return r->standing.has_value(); })) {
    std::erase_if(rest,
                  [](const figure& each) { return each.key == "rank" || each.key == "over_best"; });
  }
  place([](const figure& each) { return each.group != figure_group::resources; });
  using kernel = const kernel_facts&;
  const auto place_text = [&](const char* name, std::string (*text_of)(kernel)) {
    columns.push_back(text_column(name, of_main_kernel(text_of)));
  };
  place_text("kernel_name", [](kernel k) { return k.name; });
  place_text("kernel_grid", [](kernel k) { return extent_text(k.grid); });
  place_text("kernel_block", [](kernel k) { return extent_text(k.block); });
  place_keys("kernel_registers kernel_shared_bytes kernel_local_bytes kernel_occupancy");
  place_text("kernel_occupancy_limits", limits_text);
  columns.push_back(text_column("explanation", &explanation_of));
  place([](const figure&) { return true; });
  make_names_distinct(columns);
  return columns;
}

}  // namespace detail

/// A row for each case, with times in seconds.
inline std::string csv(const results& run, const options& asked = {}) {
  const auto columns = detail::csv_columns(all_cases(run), speed_ups_of(run, asked));
  std::vector<std::string> cells;
  for (const auto& column : columns) cells.push_back(csv_text(column.name));
  std::string rows = csv_row(cells);
  for (const auto& result : run.cases) {
    for (std::size_t at = 0; at < columns.size(); ++at) cells[at] = columns[at].cell(result);
    rows += csv_row(cells);
  }
  return rows;
}

}  // namespace tare::report
