#pragma once

// The report of the sort study: the time a key, first calls apart from steady times, and the ratio
// to the best peer.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/study.hpp>

namespace tare::workloads::sorting {

namespace detail {

using report::case_list;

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

/// Files from before 0.3.0 have a rate in place of the number of keys.
inline report::figure time_a_key() {
  return {"", "time a key", "s/key", [](const case_result& r) {
            report::reading rate = report::figure_named("items_per_second").read(r);
            if (!rate) rate = report::reading_of(find_figure(r.values, "keys_per_second"));
            if (!rate) return rate;
            const auto inverse = [](const std::optional<double>& end) {
              return end ? std::optional(1 / *end) : std::nullopt;
            };
            return report::reading({1 / rate->median, inverse(rate->high), inverse(rate->low)});
          }};
}

/// The bitonic sort beside the fastest other workload at each problem that has both. Returns those
/// peers.
inline case_list add_peers(report::document& made, report::table& ratios, const case_list& timed) {
  case_list best_peers;
  std::vector<double> speed_ups;
  for (auto [problem, rivals] : report::group_by(timed, sort_problem)) {
    const case_result* ours = report::fastest(report::cases_where(rivals, is_bitonic_sort));
    std::erase_if(rivals, [](const case_result* each) { return is_bitonic_sort(*each); });
    if (ours == nullptr || rivals.empty()) continue;
    const case_result& best = *best_peers.emplace_back(report::fastest(rivals));
    speed_ups.push_back(best.kernel->median / ours->kernel->median);
    ratios.rows.push_back({problem, peer_name(best), text::time(best.kernel->median),
                           text::time(ours->kernel->median), report::ratio_text(speed_ups.back())});
    if (best.timer == ours->timer) continue;
    ratios.notes.push_back(problem + ": the peer is timed by " + best.timer +
                           ", and bitonic_sort by " + ours->timer);
  }
  if (speed_ups.empty()) return {};
  const auto [least, most] = std::ranges::minmax(speed_ups);
  made.conclude("bitonic_sort runs at " + report::ratio_text(least) +
                (least < most ? " to " + report::ratio_text(most) : "") +
                " the speed of its best peer.");
  return best_peers;
}

/// The sorts that fill the GPU, as opposed to the single rows that show the cost of a first call.
inline case_list batched(const case_list& sorts) {
  const case_list many = report::cases_where(
      sorts, [](const case_result& r) { return report::axis_text(r, "rows") != "1"; });
  return many.empty() ? sorts : many;
}

inline std::string own_conclusion(const case_list& sorts) {
  if (sorts.empty()) return "";
  std::vector<std::string> sentences;
  const report::figure each = time_a_key();
  const case_list rated =
      report::cases_where(batched(sorts), [&](const auto& r) { return each.read(r).has_value(); });
  if (rated.size() > 1) {
    const auto [least, most] =
        std::ranges::minmax(rated, {}, [&](const case_result* r) { return each.value(*r); });
    const report::naming names = report::naming_of(rated);
    sentences.push_back("bitonic_sort takes from " + each.text(*least) + " at " +
                        names.text(*least) + " to " + each.text(*most) + " at " +
                        names.text(*most) + ".");
  }
  if (const case_result& first = *sorts.front(); first.first_call) {
    sentences.push_back("The first call of bitonic_sort took " + text::time(*first.first_call) +
                        ", and the same sort takes " + text::time(first.kernel->median) +
                        " once steady.");
  }
  return text::join(sentences, " ");
}

}  // namespace detail

inline report::document sort_report(const results& run) {
  using report::figure_named;
  const report::case_list sorts = report::cases_of(run, "bitonic_sort");
  report::document made{.leads = {{"bitonic_sort", "items_per_second", "row_size"}}};
  report::table ratios{.title = "bitonic_sort beside the fastest of its peers",
                       .rows = {{"problem", "best peer", "its time", "bitonic_sort", "speed-up"}},
                       .key_columns = 2};
  const report::case_list peers =
      detail::add_peers(made, ratios, report::timed_cases(report::all_cases(run)));
  if (peers.empty()) made.conclude(detail::own_conclusion(report::timed_cases(sorts)));

  const report::dimension length = report::by_axis("row_size");
  const report::figure a_key = detail::time_a_key();
  report::chart lengths =
      report::chart_of("Time a key against row length", detail::batched(sorts), length, a_key);
  if (!peers.empty()) {
    report::dimension any_peer = length;
    any_peer.covers = {"row_size", "kernel", report::workload_dimension};
    for (auto& series : report::chart_of("", peers, any_peer, a_key).series) {
      const bool several = lengths.series.size() > 1;
      lengths.series.push_back(
          {"best peer" + (several ? " " + series.name : ""), std::move(series.points)});
    }
  }
  made.add(std::move(lengths), report::shown::on_page);
  made.add(std::move(ratios));
  if (!peers.empty()) return made;

  for (const auto& workload : report::group_by(report::all_cases(run), &case_result::workload)) {
    if (report::timed_cases(workload.cases).empty()) continue;
    report::table steady = report::table_of(
        "", workload.cases,
        {figure_named("first_call"), figure_named("median"), report::interval_figure()});
    if (report::mixes_timers(workload.cases))
      report::add_column(steady, "timer", &case_result::timer);
    if (workload.key == "bitonic_sort") report::add_column(steady, a_key);
    report::add_column(steady, figure_named("bytes_per_second"));
    if (report::group_by(workload.cases, &case_result::memory).size() > 1) {
      report::add_column(steady, figure_named("phase_total"));
    }
    made.add(std::move(steady));
  }
  return made;
}

}  // namespace tare::workloads::sorting
