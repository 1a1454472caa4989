#pragma once

// What a comparison of two runs says: what differs, the outcome, and then the worst news first.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/compare/comparison.hpp>
#include <tare/report/document.hpp>
#include <tare/report/ratio_text.hpp>

namespace tare::report {

namespace detail {

/// A line for each kind of difference, with its first instance.
inline std::vector<std::string> difference_lines(const comparison& found) {
  std::map<std::string, std::pair<const difference*, std::size_t>> kinds;
  for (const auto& time : found.times) {
    for (const auto& each : time.differences) {
      ++kinds.try_emplace(each.what, &each, 0).first->second.second;
    }
  }
  std::vector<std::string> lines;
  for (const auto& [what, seen] : kinds) {
    lines.push_back("Different " + what + ": " + seen.first->before + ", then " +
                    seen.first->after + " (in " + std::to_string(seen.second) + " of " +
                    std::to_string(found.times.size()) +
                    " times; none of them is called the same).");
  }
  return lines;
}

/// What may explain a change, and may well be the thing under test.
inline void add_change_lines(std::vector<std::string>& lines, const run_context& before,
                             const run_context& after) {
  for (const auto& [what, member] :
       {std::pair{"driver", &run_context::driver}, std::pair{"toolkit", &run_context::toolkit},
        std::pair{"version of tare", &run_context::tare}, std::pair{"host", &run_context::host}}) {
    const bool unstated = (before.*member).empty() || (after.*member).empty();
    if (unstated || before.*member == after.*member) continue;
    lines.push_back(std::string("The ") + what + " changed: " + before.*member + ", then " +
                    after.*member + ".");
  }
}

inline std::string outcome_text(const comparison& found) {
  std::vector<std::string> counts;
  const auto add = [&](std::size_t count, const char* what) {
    if (count > 0) counts.push_back(std::to_string(count) + " " + what);
  };
  using enum stats::verdict;
  add(found.broken.size(), "broken");
  add(found.vanished.size(), "vanished");
  for (const auto verdict : {slower, faster, cannot_tell, same}) {
    add(found.count(verdict), name_of(verdict));
  }
  add(found.missing.size(), "missing");
  add(found.added.size(), "with no old time");
  if (found.fell_back) counts.emplace_back("after a fallback to the CPU");
  return (found.passes() ? "Passed" : "Failed") +
         std::string(found.options.strict ? " (strict)" : "") + " at a threshold of " +
         text::significant(100 * found.options.threshold, 6) + "%: " + text::join(counts) + ".";
}

/// Changes stand largest first, and the others in the old run's order.
inline table time_table(const comparison& found, stats::verdict verdict, const char* title) {
  std::vector<std::pair<double, const compared_time*>> times;
  for (const auto& each : found.times) {
    if (each.verdict != verdict) continue;
    const double ratio = each.ratio.interval().median;
    const bool changed = verdict == stats::verdict::slower || verdict == stats::verdict::faster;
    times.emplace_back(changed ? std::min(ratio, 1 / ratio) : 0, &each);
  }
  std::sort(times.begin(), times.end());
  table listed{.title = title,
               .rows = {{"case", "", "old", "new", "new/old", "interval", "verdict"}},
               .key_columns = 2,
               .unbroken = true};
  for (const auto& [rank, each] : times) {
    auto cells = ratio_cells(each->ratio.interval(), verdict,
                             each->ratio.smallest_visible_change(found.options.threshold));
    if (!each->differences.empty()) cells.back() += ", other " + each->differences.front().what;
    cells.insert(cells.begin(), {case_name(*each->result), each->measure,
                                 text::time(each->before.time), text::time(each->after.time)});
    listed.rows.push_back(std::move(cells));
    listed.cases.emplace_back(1, each->result);
  }
  return listed;
}

inline table listed_table(const std::vector<listed_case>& cases, const char* title) {
  table listed{.title = title, .rows = {{"case", "remark"}}, .key_columns = 2};
  for (const auto& each : cases) {
    listed.rows.push_back({case_name(*each.result), each.remark});
    listed.cases.emplace_back(1, each.result);
  }
  return listed;
}

/// Every ratio with its interval, the worst first, and a series for each verdict.
inline chart ratio_chart(const comparison& found) {
  chart drawn{.title = "New time over old, the worst first",
              .x = {"case"},
              .y = {"new / old", "x", true},
              .style = chart_style::intervals,
              .guides = {{"no change", 1}}};
  using enum stats::verdict;
  std::vector<std::pair<std::pair<bool, double>, const compared_time*>> ranked;
  for (const auto& each : found.times) {
    const double ratio = each.ratio.interval().median;
    if (std::isfinite(ratio)) ranked.push_back({{each.verdict != slower, -ratio}, &each});
  }
  std::sort(ranked.begin(), ranked.end());
  for (const auto verdict : {slower, faster, cannot_tell, same}) {
    drawn.series.push_back({name_of(verdict)});
  }
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    const compared_time& each = *ranked[rank].second;
    drawn.series[static_cast<std::size_t>(each.verdict)].points.push_back(
        {case_name(*each.result) + ", " + each.measure, each.ratio.interval(), each.result, rank});
  }
  return drawn;
}

inline void add_comparison_opening(document& content, const comparison& found,
                                   const run_context& before, const run_context& after) {
  std::vector<std::string> warnings = difference_lines(found);
  for (const auto& [which, run] : {std::pair{"old", &before}, std::pair{"new", &after}}) {
    if (run->fallback.empty()) continue;
    warnings.push_back(std::string("The ") + which +
                       " run fell back to the host policy: " + run->fallback + ".");
  }
  if (found.fell_back) {
    warnings.emplace_back("A fallback never passes. To gate on CPU times, run with -m host.");
  } else if (!found.gpu_before && !found.gpu_after) {
    warnings.emplace_back("Neither run timed a GPU: these are times of the CPU references.");
  }
  std::vector<std::string> notes;
  add_change_lines(notes, before, after);
  for (const auto& line : warnings) content.add(paragraph{line, paragraph_role::warning});
  for (const auto& line : notes) content.add(paragraph{line, paragraph_role::note});
}

}  // namespace detail

/// A table with more than `most_rows` rows is cut, and says so.
inline document comparison_report(const comparison& found, const run_context& before,
                                  const run_context& after, std::size_t most_rows) {
  document report;
  detail::add_comparison_opening(report, found, before, after);
  report.conclude(detail::outcome_text(found));
  const auto add = [&](table listed, bool folded) {
    const std::size_t rows = listed.rows.size() - 1;
    listed.title += " (" + std::to_string(rows) + ")";
    listed.folded = folded;
    if (rows > most_rows) {
      listed.rows.resize(most_rows + 1);
      listed.cases.resize(most_rows);
      listed.notes.push_back("and " + std::to_string(rows - most_rows) +
                             " more, which the table format lists");
    }
    report.add(std::move(listed));
  };
  const bool lenient = !found.options.strict;
  add(detail::listed_table(found.broken, "Broken"), false);
  add(detail::listed_table(found.vanished, "Vanished from the selection"), false);
  report.add(detail::ratio_chart(found), shown::on_page);
  add(detail::time_table(found, stats::verdict::slower, "Slower"), false);
  add(detail::time_table(found, stats::verdict::faster, "Faster"), false);
  add(detail::time_table(found, stats::verdict::cannot_tell, "Cannot tell"), lenient);
  add(detail::listed_table(found.missing, "Missing"), lenient);
  add(detail::listed_table(found.added, "With no old time"), true);
  add(detail::time_table(found, stats::verdict::same, "Same"), true);
  if (!found.times.empty()) {
    report.add(paragraph{"The intervals allow for noise between runs, and hold for all " +
                         std::to_string(found.times.size()) +
                         " times at once with 95% confidence."});
  }
  return report;
}

}  // namespace tare::report
