#pragma once

// The parts of a report that are about kernels: explanations, and under --verbose all the facts.

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/explanation.hpp>
#include <tare/report/kernel_text.hpp>
#include <tare/report/pivot.hpp>
#include <tare/result/explain_metrics.hpp>

namespace tare::report {

namespace detail {

inline std::string titled(const std::string& cases, const char* what) {
  return cases + (cases.empty() ? "" : ": ") + what;
}

/// A row for each kernel of each case.
inline table facts_table(const case_list& cases) {
  std::vector<case_list> rows;
  std::vector<const kernel_facts*> kernels;
  for (const case_result* result : cases) {
    for (const kernel_facts& each : result->kernels) {
      rows.emplace_back(1, result);
      kernels.push_back(&each);
    }
  }
  if (rows.empty()) return {};
  const naming names = naming_of(cases);
  table grid = keyed_table(titled(names.shared, "kernels"), names, std::move(rows));
  using kernel = const kernel_facts&;
  const auto add = [&](const char* heading, std::string (*cell)(kernel)) {
    std::vector<std::string> cells;
    for (const kernel_facts* each : kernels) cells.push_back(cell(*each));
    add_cells(grid, heading, std::move(cells));
  };
  add("kernel", brief_name);
  grid.key_columns = grid.rows[0].size();
  if (std::ranges::any_of(kernels, [](const kernel_facts* k) { return k->share < 1; })) {
    add("share", [](kernel k) { return text::percent(k.share, 0); });
  }
  add("launches", [](kernel k) { return std::to_string(k.launches); });
  add("grid", [](kernel k) { return extent_text(k.grid); });
  add("block", [](kernel k) { return extent_text(k.block); });
  add("regs", [](kernel k) { return std::to_string(k.registers); });
  add("static shared", [](kernel k) { return size_text(k.static_shared_bytes); });
  add("dynamic shared", [](kernel k) { return size_text(k.dynamic_shared_bytes); });
  add("local", [](kernel k) { return size_text(k.local_bytes.value_or(0)); });
  add("occupancy", occupancy_text);
  return grid;
}

/// A row for each case that the explain pass counted.
inline table explain_counters_table(const case_list& cases) {
  std::vector<figure> figures;
  for (const explain_metric& each : metric::all) {
    const auto read = [name = each.name](const case_result& result) {
      return result.explain ? reading_of(find_figure(result.explain->counters, name)) : reading();
    };
    figures.push_back({"", each.label, counter_unit(each.name), read});
  }
  const case_list counted = cases_where(
      cases, [](const case_result& r) { return r.explain && !r.explain->counters.empty(); });
  if (counted.empty()) return {};
  return table_of(titled(naming_of(counted).shared, "counters of the explanation"), counted,
                  figures);
}

}  // namespace detail

/// A note for each case that has an explanation. It is empty if none has.
inline table explanation_table(const case_list& cases) {
  table said{.title = "What bounds each case"};
  for (const case_result* result : cases) {
    const std::string explanation = explanation_of(*result);
    if (explanation.empty()) continue;
    // A search explains only a winner and what that is compared with.
    std::string name = case_name(*result);
    if (const auto& place = result->standing) {
      name += place->rank == 1    ? ", the winner"
              : place->is_default ? ", the default"
                                  : ", the baseline";
    }
    said.notes.push_back(name + ": " + explanation);
  }
  return said;
}

/// For each workload, the facts of its kernels and the counters behind its explanations.
inline std::vector<table> kernel_tables(const case_list& cases) {
  std::vector<table> tables;
  for (const case_group& workload : group_by(ok_cases(cases), &case_result::workload)) {
    tables.push_back(detail::facts_table(workload.cases));
    tables.push_back(detail::explain_counters_table(workload.cases));
  }
  return tables;
}

}  // namespace tare::report
