#pragma once

// The report of the cache study: the levels, the sweeps and the published grid.

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/cache_levels.hpp>
#include <tare/report/study_report.hpp>

namespace tare::report {

namespace detail {

inline std::string capacity_text(const std::optional<capacity_range>& range) {
  return range ? text::bytes(range->low) + " to " + text::bytes(range->high) : "";
}

inline std::string text_if(const std::optional<double>& figure, std::string (*as_text)(double)) {
  return figure ? as_text(*figure) : "";
}

inline table level_table(const device_info& device, const std::vector<memory_level>& levels) {
  table found{
      .title = "Levels of " + device.name,
      .rows = {{"level", "capacity", "stated", "bandwidth", "latency", "cycles"}},
      .notes = {"A capacity runs from the largest footprint that the level serves in full to "
                "the smallest that has the next level's speed. L1's is for one "
                "multiprocessor, beside its shared memory; bandwidths are for all."}};
  for (const auto& level : levels) {
    found.rows.push_back(
        {level.name, capacity_text(level.capacity), text::bytes(level.stated_bytes),
         text_if(level.bytes_per_second, text::byte_rate), text_if(level.seconds, text::time),
         text_if(level.cycles, text::rounded)});
  }
  return found;
}

/// `L2 holds 27.0 MiB to 66.0 MiB, reads 9.12 TB/s, answers in 140 ns`
inline std::string level_finding(const memory_level& level) {
  std::vector<std::string> facts;
  if (level.capacity) facts.push_back("holds " + capacity_text(level.capacity));
  if (level.bytes_per_second) facts.push_back("reads " + text::byte_rate(*level.bytes_per_second));
  if (level.seconds) facts.push_back("answers in " + text::time(*level.seconds));
  return level.name + " " + text::join(facts);
}

inline table sweep_table(const cache_curves& curves) {
  table sweep{.title = "Read bandwidth and latency against the footprint",
              .rows = {{"footprint", "bandwidth", "latency", "cycles"}}};
  std::map<double, std::vector<std::string>> rows;
  const auto add = [&](const stats::curve& points, std::size_t column, auto as_text) {
    for (const auto [x, y] : points) {
      rows.try_emplace(x, std::vector<std::string>{text::bytes(x), "", "", ""})
          .first->second[column] = as_text(y);
    }
  };
  add(curves.bandwidth, 1, text::byte_rate);
  add(curves.seconds, 2, text::time);
  add(curves.cycles, 3, text::rounded);
  for (auto& row : rows) sweep.rows.push_back(std::move(row.second));
  return sweep;
}

/// Gives a case's values of these axes, as one text.
inline auto values_of(const std::vector<std::string>& axes) {
  return [axes](const case_result& result) {
    std::vector<std::string> values;
    for (const auto& name : axes) {
      if (auto value = axis_text(result, name); !value.empty()) values.push_back(value);
    }
    return text::join(values, " ");
  };
}

/// Bandwidths in GB/s, with a row for each setting of some axes and a column for each of others.
inline table bandwidth_grid(const std::string& title, const case_list& cases,
                            const std::vector<std::string>& down,
                            const std::vector<std::string>& across) {
  table grid{.title = title + ", in GB/s", .rows = {down}, .key_columns = down.size()};
  const auto columns = group_by(cases, values_of(across));
  for (const auto& column : columns) grid.rows[0].push_back(column.key);
  for (const auto& line : group_by(cases, values_of(down))) {
    auto& row = grid.rows.emplace_back();
    for (const auto& name : down) row.push_back(axis_text(*line.cases.front(), name));
    for (const auto& column : columns) {
      const auto cell = cases_where(
          line.cases, [&](const auto& r) { return values_of(across)(r) == column.key; });
      const auto rate = cell.empty() ? std::nullopt : per_second(*cell[0], cell[0]->work.bytes);
      row.push_back(rate ? text::fixed(*rate / 1e9, 0) : "");
    }
  }
  return grid;
}

/// The fastest case of each access, path and type.
inline case_list peak_cases(const case_list& cases) {
  const auto rate = [](const case_result* r) { return per_second(*r, r->work.bytes); };
  case_list peaks;
  for (const auto& group : group_by(cases, values_of({"access", "path", "type"}))) {
    peaks.push_back(std::ranges::max(group.cases, {}, rate));
  }
  return peaks;
}

inline void add_cache_tables(std::vector<table>& tables, const cache_curves& curves) {
  const auto of = [&](const char* workload) {
    return cases_where(curves.cases, [&](const auto& r) { return r.workload == workload; });
  };
  tables.push_back(bandwidth_grid("Peaks of cachebench's grid", peak_cases(of("cache")),
                                  {"access", "path"}, {"type"}));
  tables.push_back(sweep_table(curves));
  tables.push_back(bandwidth_grid("Reads from DRAM against the stride in elements", of("stride"),
                                  {"stride"}, {"type"}));
  for (const auto& [type, cases] : group_by(of("cache"), values_of({"type"}))) {
    tables.push_back(
        bandwidth_grid("The grid for " + type, cases, {"step", "clamp"}, {"access", "path"}));
  }
}

}  // namespace detail

inline study_report cache_study(const results& run) {
  study_report study;
  std::vector<std::string> findings;
  for (const cache_curves& curves : cache_curves_of(run)) {
    const auto levels = memory_levels(curves);
    for (const auto& level : levels) findings.push_back(detail::level_finding(level));
    study.tables.push_back(detail::level_table(curves.device, levels));
    detail::add_cache_tables(study.tables, curves);
  }
  std::erase_if(study.tables, [](const table& each) { return each.rows.size() < 2; });
  if (!findings.empty()) study.conclusion = text::join(findings, "; ") + ".";
  // Counters, a second policy and the axes that the grids leave out need the general tables.
  const case_list ok = ok_cases(all_cases(run));
  study.shows_every_case =
      names_in(ok, &case_result::counters).empty() &&
      group_by(ok, &case_result::memory).size() == 1 &&
      std::ranges::none_of(names_in(ok, &case_result::axes),
                           [](const auto& name) { return name == "blocks" || name == "rounds"; });
  return study;
}

}  // namespace tare::report
