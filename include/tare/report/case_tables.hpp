#pragma once

// The tables of cases that no study has its own for. A table holds whole groups of figures, and a
// group that does not fit beside the others gets a table of its own.

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/clock_range.hpp>
#include <tare/report/notes.hpp>
#include <tare/report/pivot.hpp>
#include <tare/report/run_figures.hpp>

namespace tare::report {

namespace detail {

/// Adds the figures of the groups from `first` to `last`.
inline void add_groups(table& grid, const std::vector<figure>& figures, figure_group first,
                       figure_group last) {
  for (auto group = static_cast<int>(first); group <= static_cast<int>(last); ++group) {
    for (const figure& each : figures) {
      if (static_cast<int>(each.group) == group) add_column(grid, each);
    }
    if (group == static_cast<int>(figure_group::kernel) && !grid.cases.empty()) {
      case_list cases;
      for (const case_list& row : grid.cases) cases.push_back(row.front());
      if (!mixes_timers(cases)) continue;
      add_column(grid, "timer", [](const case_result& r) { return r.kernel ? r.timer : ""; });
    }
  }
}

/// The cases of one point with every figure: a row for each figure, and a column for each policy.
inline table side_by_side(const case_list& ok, const std::vector<figure>& figures) {
  table across{.rows = {{""}}};
  for (const case_result* result : ok) {
    across.rows.push_back({by_policy().text(*result)});
    across.cases.emplace_back(1, result);
  }
  add_groups(across, figures, figure_group::kernel, figure_group::conditions);
  table down{.title = point_name(*ok.front())};
  for (std::size_t line = 0; line < across.rows[0].size(); ++line) {
    auto& row = down.rows.emplace_back();
    for (const auto& column : across.rows) row.push_back(column[line]);
    const auto is_phase = [&](const auto& phase) { return row[0] == phase.first; };
    if (std::ranges::any_of(life_cycle_phases, is_phase)) row[0].insert(0, "  ");
    if (line > 0) down.cases.push_back(ok);
  }
  return down;
}

/// Tables with a row for each case, filled a group of figures at a time.
class table_packer {
 public:
  table_packer(const case_list& cases, const std::vector<figure>& figures)
      : keys_(table_of("", cases, {})), figures_(figures) {}

  /// Puts the groups in the last table if they fit there. Returns whether they did.
  bool add_beside(figure_group first, figure_group last) {
    if (tables_.empty()) return false;
    table wider = tables_.back();
    add_groups(wider, figures_, first, last);
    if (wider.rows[0].size() > tables_.back().rows[0].size() && !fits_a_line(wider)) return false;
    tables_.back() = std::move(wider);
    return true;
  }

  /// Puts them there, or else in a new table. `what` says in its title what that holds.
  void add(figure_group first, figure_group last, const std::string& what) {
    if (add_beside(first, last)) return;
    table fresh = keys_;
    add_groups(fresh, figures_, first, last);
    if (fresh.rows[0].size() == fresh.key_columns) return;
    if (!what.empty()) fresh.title += (fresh.title.empty() ? "" : ": ") + what;
    tables_.push_back(std::move(fresh));
  }

  [[nodiscard]] std::vector<table> tables() && { return std::move(tables_); }

 private:
  table keys_;
  const std::vector<figure>& figures_;
  std::vector<table> tables_;
};

inline void add_extra_groups(table_packer& packer) {
  packer.add(figure_group::sustained, figure_group::sustained, "under sustained load");
  packer.add(figure_group::counters, figure_group::counters, "counters");
}

/// Phases and conditions are shown where there is room for them, or `in_full`. The report opens
/// with the range of the clocks in any case.
inline std::vector<table> row_for_each(const case_list& ok, const std::vector<figure>& figures,
                                       bool in_full) {
  using group = figure_group;
  table_packer packer(ok, figures);
  packer.add(group::kernel, group::comparison, "");
  packer.add(group::rates, group::rates, "rates");
  const auto clocks = clocks_of(ok);
  if (!in_full && clocks && clocks->is_wide())
    packer.add_beside(group::conditions, group::conditions);
  packer.add(group::life_cycle, group::life_cycle, "life cycle");
  if (in_full) {
    packer.add(group::phases, group::phases, "phases");
  } else {
    packer.add_beside(group::phases, group::phases);
  }
  packer.add(group::values, group::values, "values");
  add_extra_groups(packer);
  const auto called = [](const case_result* result) { return result->first_call.has_value(); };
  if (in_full && std::ranges::any_of(ok, called)) {
    packer.add(group::conditions, group::conditions, "clock and first call");
  }
  return std::move(packer).tables();
}

/// `speed_ups`, or without them each policy's times over the usual policy's.
inline std::vector<figure> comparisons_for(const case_list& ok,
                                           const std::vector<figure>& speed_ups) {
  if (!speed_ups.empty()) return speed_ups;
  const std::string policy = usual_policy(ok);
  const baselines usual = beside_policy(ok, policy);
  std::vector<figure> ratios;
  for (const char* key : {"median", "phase_total"}) {
    const figure ratio = usual.ratio(figure_named(key), "/ " + policy);
    const auto compares = [&](const case_result* r) {
      return r->memory != policy && ratio.read(*r);
    };
    if (std::ranges::any_of(ok, compares)) ratios.push_back(ratio);
  }
  return ratios;
}

/// Every figure of the cases, with the set-up after the life cycle's ratios.
inline std::vector<figure> table_figures(const case_list& ok,
                                         const std::vector<figure>& speed_ups) {
  std::vector<figure> figures = figures_of(ok, comparisons_for(ok, speed_ups));
  const auto setup = std::ranges::find(figures, "setup_time", &figure::key);
  std::rotate(setup, setup + 1, figures.end());
  return figures;
}

inline std::vector<table> workload_tables(const case_list& ok, const std::vector<figure>& speed_ups,
                                          bool verbose) {
  const std::vector<figure> figures = table_figures(ok, speed_ups);
  const auto points = group_by(ok, point_name);
  if (points.size() == 1) {
    table down = side_by_side(ok, figures);
    if (down.rows.size() == 1) return {};
    if (ok.size() == 1 || fits_a_line(down)) return {std::move(down)};
  }
  return row_for_each(ok, figures, verbose || points.size() == 1);
}

}  // namespace detail

/// How the policies of each point compare over many iterations.
inline std::vector<std::string> break_even_notes_of(const case_list& ok) {
  const auto points = group_by(ok, point_name);
  std::vector<std::string> notes;
  for (const case_group& point : points) {
    for (const auto& note : break_even_notes(point.cases)) {
      notes.push_back(points.size() > 1 ? point.key + ": " + note : note);
    }
  }
  return notes;
}

/// Every case, a workload at a time. `speed_ups` are from `speed_ups_of`.
inline std::vector<table> case_tables(const case_list& cases, const std::vector<figure>& speed_ups,
                                      bool verbose) {
  std::vector<table> tables;
  for (const auto& workload : group_by(cases, &case_result::workload)) {
    const case_list ok = ok_cases(workload.cases);
    std::vector<table> own;
    if (!ok.empty()) own = detail::workload_tables(ok, speed_ups, verbose);
    if (own.empty()) own.push_back({.title = naming_of(workload.cases, {policy_dimension}).shared});
    for (const auto& notes : {remarks(workload.cases, verbose), break_even_notes_of(ok),
                              tuning_notes(workload.cases)}) {
      own.back().notes.insert(own.back().notes.end(), notes.begin(), notes.end());
    }
    for (table& each : own) tables.push_back(std::move(each));
  }
  return tables;
}

/// What the command line can add to any study, and its own tables do not show: speed-ups,
/// sustained times and counters.
inline std::vector<table> extra_tables(const case_list& cases,
                                       const std::vector<figure>& speed_ups) {
  const case_list ok = ok_cases(cases);
  if (ok.empty()) return {};
  const std::vector<figure> figures = detail::table_figures(ok, speed_ups);
  std::vector<table> tables;
  const case_list compared = cases_where(ok, [&](const case_result& result) {
    return std::ranges::any_of(speed_ups,
                               [&](const figure& each) { return each.read(result).has_value(); });
  });
  if (!compared.empty()) {
    table grid = table_of("Speed-ups", compared, {figure_named("median")});
    for (const figure& each : speed_ups) {
      if (each.group != figure_group::data) add_column(grid, each);
    }
    tables.push_back(std::move(grid));
  }
  for (const auto& workload : group_by(ok, &case_result::workload)) {
    const case_list extra = cases_where(workload.cases, [](const case_result& r) {
      return !r.counters.empty() || (r.kernel && r.kernel->sustained);
    });
    detail::table_packer packer(extra, figures);
    detail::add_extra_groups(packer);
    for (table& each : std::move(packer).tables()) tables.push_back(std::move(each));
  }
  return tables;
}

}  // namespace tare::report
