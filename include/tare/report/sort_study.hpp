#pragma once

// The sort study: first calls apart from steady times, and the ratio to the best peer.

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <tare/report/case_tables.hpp>
#include <tare/report/figures.hpp>
#include <tare/report/groups.hpp>
#include <tare/report/study_report.hpp>
#include <tare/result/results.hpp>

namespace tare::report {

namespace detail {

inline bool is_bitonic_sort(const case_result& result) { return result.workload == "bitonic_sort"; }

/// The values of a case's tuning axes, or else its workload.
inline std::string peer_name(const case_result& result) {
  std::vector<std::string> parts;
  for (const auto& axis : result.axes) {
    if (axis.tuning) parts.push_back(to_text(axis.value));
  }
  return parts.empty() ? result.workload : text::join(parts, " ");
}

/// What a case sorts, and under which policy: cases that share it are rivals.
inline std::string sort_problem(const case_result& result) {
  std::string name;
  for (const auto& axis : result.axes) name += axis.tuning ? "" : to_text(axis) + " ";
  return name + "[" + result.memory + "]";
}

/// The general table of one workload under one policy, with the first calls beside the steady
/// times.
inline table with_first_calls(const case_list& cases) {
  table made = row_for_each({cases.front()->workload, cases});
  made.notes.clear();  // they follow the study's tables
  for (std::size_t row = 0; row < made.rows.size(); ++row) {
    const auto place = made.rows[row].begin() + static_cast<std::ptrdiff_t>(made.key_columns);
    const auto cell = time_line("first call", &case_result::first_call);
    made.rows[row].insert(place, row == 0 ? cell.label : cell.cell(*cases[row - 1]));
  }
  return made;
}

/// The bitonic sort beside the fastest other workload at each problem that has both.
inline study_report peer_report(const case_list& timed) {
  table ratios{.title = "bitonic_sort beside the fastest of its peers",
               .rows = {{"problem", "best peer", "its time", "bitonic_sort", "speed-up"}},
               .key_columns = 2};
  std::vector<double> speed_ups;
  for (auto [problem, rivals] : group_by(timed, sort_problem)) {
    const case_list ours = cases_where(rivals, is_bitonic_sort);
    std::erase_if(rivals, [](const case_result* each) { return is_bitonic_sort(*each); });
    if (ours.empty() || rivals.empty()) continue;
    const case_result& best =
        *std::ranges::min(rivals, {}, [](const case_result* each) { return each->kernel->median; });
    const double time = ours.front()->kernel->median;
    speed_ups.push_back(best.kernel->median / time);
    ratios.rows.push_back({problem, peer_name(best), text::time(best.kernel->median),
                           text::time(time), ratio_text(speed_ups.back())});
    if (best.timer == ours.front()->timer) continue;
    ratios.notes.push_back(problem + ": the peer is timed by " + best.timer +
                           ", and bitonic_sort by " + ours.front()->timer);
  }
  if (speed_ups.empty()) return {};
  const auto [least, most] = std::ranges::minmax(speed_ups);
  const std::string range = ratio_text(least) + (least < most ? " to " + ratio_text(most) : "");
  return {.conclusion = "bitonic_sort runs at " + range + " the speed of its best peer.",
          .tables = {ratios}};
}

}  // namespace detail

inline study_report sort_study(const results& run) {
  const case_list timed = cases_where(
      all_cases(run), [](const case_result& r) { return r.kernel && r.kernel->median > 0; });
  if (auto beside_peers = detail::peer_report(timed); !beside_peers.tables.empty()) {
    return beside_peers;
  }
  study_report report{.shows_every_case = true};
  const auto series = [](const case_result& r) { return r.workload + " " + r.memory; };
  for (const auto& group : group_by(ok_cases(all_cases(run)), series)) {
    report.tables.push_back(detail::with_first_calls(group.cases));
  }
  const case_list sorts = cases_where(timed, detail::is_bitonic_sort);
  if (sorts.empty() || !sorts.front()->first_call) return report;
  report.conclusion = "The first call of bitonic_sort took " +
                      text::time(*sorts.front()->first_call) + ", and the same sort takes " +
                      text::time(sorts.front()->kernel->median) + " once steady.";
  return report;
}

}  // namespace tare::report
