#pragma once

// Tables and charts of cases. Whatever else varies among the cases makes more rows or more series,
// so no case hides another.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/report/chart.hpp>
#include <tare/report/dimension.hpp>

namespace tare::report {

using cell_text = std::function<std::string(const case_result&)>;

/// Adds a column with one cell for each row. It is left out if all of them are empty.
inline void add_cells(table& grid, const std::string& heading, std::vector<std::string> cells) {
  if (std::ranges::all_of(cells, &std::string::empty)) return;
  grid.rows[0].push_back(heading);
  for (std::size_t at = 0; at < cells.size(); ++at)
    grid.rows[at + 1].push_back(std::move(cells[at]));
}

/// The same for a table whose rows know their cases, from the first case of each.
inline void add_column(table& grid, const std::string& heading, const cell_text& cell) {
  std::vector<std::string> cells;
  for (const case_list& row : grid.cases) cells.push_back(cell(*row.front()));
  add_cells(grid, heading, std::move(cells));
}

inline void add_column(table& grid, const figure& shown) {
  add_column(grid, shown.label + shown.label_end,
             [&](const case_result& result) { return shown.text(result); });
}

namespace detail {

/// A table with only its key columns, a row for each list of cases.
inline table keyed_table(std::string title, const naming& names, std::vector<case_list> rows) {
  table grid{.title = std::move(title), .cases = std::move(rows)};
  grid.rows.resize(grid.cases.size() + 1);
  for (const dimension& each : names.varying) {
    add_column(grid, each.label, [&](const case_result& result) { return each.text(result); });
  }
  grid.key_columns = grid.rows[0].size();
  return grid;
}

}  // namespace detail

/// A row for each case that is ok, and a column for each figure that any of them has. With no
/// title, it is named after what the cases share.
inline table table_of(const std::string& title, const case_list& cases,
                      const std::vector<figure>& figures) {
  const case_list ok = ok_cases(cases);
  const naming names = naming_of(ok);
  std::vector<case_list> rows;
  for (const case_result* result : ok) rows.emplace_back(1, result);
  table grid = detail::keyed_table(title.empty() ? names.shared : title, names, std::move(rows));
  for (const figure& each : figures) add_column(grid, each);
  return grid;
}

/// One cell for each case, with a column for each value of `across`. A case that is not ok says so
/// in its cell, and a column of nothing but skipped cases is left out.
inline table cross_table(const std::string& title, const case_list& cases, const dimension& across,
                         const cell_text& cell) {
  const auto heading = [&](const case_result& result) { return across.text(result); };
  const naming down = naming_of(cases, across.covers);
  // A case that the run holds twice gets a second row.
  std::unordered_map<std::string, std::size_t> repeats;
  std::vector<case_list> rows;
  for (case_group& row : group_by(cases, [&](const case_result& result) {
         std::string key;
         for (const dimension& each : down.varying) key += each.text(result) + '\n';
         return key + std::to_string(repeats[key + heading(result)]++);
       })) {
    rows.push_back(std::move(row.cases));
  }
  table grid = detail::keyed_table(title, down, std::move(rows));
  std::unordered_map<std::string, std::size_t> columns;
  for (const case_group& column : group_by(cases, heading)) {
    const auto skipped = [](const case_result* r) { return r->status == status::skipped; };
    if (std::ranges::all_of(column.cases, skipped)) continue;
    columns[column.key] = grid.rows[0].size();
    grid.rows[0].push_back(column.key);
  }
  bool filled = false;
  for (std::size_t at = 0; at < grid.cases.size(); ++at) {
    auto& row = grid.rows[at + 1];
    row.resize(grid.rows[0].size());
    for (const case_result* result : grid.cases[at]) {
      const auto column = columns.find(heading(*result));
      if (column == columns.end()) continue;
      const bool ok = result->status == status::ok;
      row[column->second] = ok ? cell(*result) : name_of(result->status);
      filled = filled || (ok && !row[column->second].empty());
    }
  }
  return filled ? grid : table{};
}

inline table cross_table(const std::string& title, const case_list& cases, const dimension& across,
                         const figure& shown) {
  return cross_table(title, cases, across,
                     [&](const case_result& result) { return shown.text(result); });
}

/// A figure against a dimension, with a series for each setting of whatever else varies. Numbers
/// that span a factor of eight or more get a logarithmic axis.
inline chart chart_of(const std::string& title, const case_list& cases, const dimension& x,
                      const figure& y) {
  const case_list placed =
      cases_where(cases, [&](const auto& r) { return x.value(r).has_value(); });
  const naming names = naming_of(placed, x.covers);
  chart drawn{.title = title, .x = {x.label, x.unit}, .y = {y.label, y.unit}};
  std::vector<double> xs;
  std::vector<double> ys;
  for (const case_group& group :
       group_by(placed, [&](const case_result& result) { return names.text(result); })) {
    const auto skipped = [](const case_result* r) { return r->status == status::skipped; };
    if (std::ranges::all_of(group.cases, skipped)) continue;
    drawn.series.push_back({group.key.empty() ? names.shared : group.key});
    for (const case_result* result : group.cases) {
      const chart_point point{*x.value(*result),
                              result->status == status::ok ? y.read(*result) : reading(), result};
      if (const auto number = as_real(point.x)) xs.push_back(*number);
      if (point.y) ys.push_back(point.y->median);
      drawn.series.back().points.push_back(point);
    }
  }
  const auto wide = [](const std::vector<double>& values) {
    return !values.empty() && std::ranges::max(values) >= 8 * std::ranges::min(values);
  };
  drawn.x.log = wide(xs);
  drawn.y.log = wide(ys);
  return drawn;
}

}  // namespace tare::report
