#pragma once

// The Sedov blast's rates, beside those of LLNL's CUDA port of LULESH.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/study.hpp>

namespace tare::sedov {

namespace detail {

inline std::optional<double> rate_of(const case_result& result) {
  return find_figure(result.values, "element_cycles_per_second");
}

/// LULESH's rate on one H200, if the case is a GPU's and has a size at which that was measured.
inline std::optional<double> lulesh_rate(const case_result& result) {
  struct measured {
    const char* n;
    double cycles;
    double rate;
  };
  if (ran_on_host(result)) return std::nullopt;
  for (const auto& [n, cycles, rate] :
       {measured{"30", 932, 0.39e9}, measured{"64", 64, 1.47e9}, measured{"128", 100, 2.05e9}}) {
    if (report::axis_text(result, "n") == n && find_figure(result.values, "cycles") == cycles)
      return rate;
  }
  return std::nullopt;
}

inline std::string rate_text(double rate) {
  return text::scaled(rate / 1e3, 1000, {"thousand", "million", "billion"});
}

inline report::table speed_table(const report::case_list& timed) {
  const auto cycles = [](const case_result& r) {
    return find_figure(r.values, "cycles").value_or(1);
  };
  report::table speeds{.title = "Element-cycles a second",
                       .rows = {{"n", "cycles", "scratch", "policy"}},
                       .key_columns = 4};
  for (const case_result* result : timed) {
    speeds.rows.push_back({report::axis_text(*result, "n"), report::text_in("", cycles(*result)),
                           report::axis_text(*result, "scratch"), result->memory});
    speeds.cases.emplace_back(1, result);
  }
  report::add_column(speeds, "time",
                     [](const case_result& r) { return text::time(r.kernel->median); });
  report::add_column(speeds, "a cycle", [&](const case_result& r) {
    return text::time(r.kernel->median / cycles(r));
  });
  report::add_column(speeds, "rate", [](const case_result& r) { return rate_text(*rate_of(r)); });
  report::add_column(speeds, "LULESH, H200", [](const case_result& r) {
    return lulesh_rate(r) ? rate_text(*lulesh_rate(r)) : "";
  });
  report::add_column(speeds, "ratio", [](const case_result& r) {
    return lulesh_rate(r) ? report::ratio_text(*rate_of(r) / *lulesh_rate(r)) : "";
  });
  if (speeds.rows[0].back() == "ratio") {
    speeds.notes.emplace_back(
        "LULESH's rates are those of LLNL's CUDA port on one H200, and were not measured in this "
        "run. It reads its connectivity from index arrays, and repeats the equation of state to "
        "imitate costly materials; sedov does neither. The answers are the same.");
  }
  return speeds;
}

inline report::chart rate_chart(const report::case_list& cases) {
  report::dimension edge = report::by_axis("n");
  // The study's sizes each have their own number of cycles.
  const auto count = [&](const char* axis) {
    return report::group_by(cases, [&](const case_result& r) { return report::axis_text(r, axis); })
        .size();
  };
  const auto both = [](const case_result& r) { return report::by_axes({"n", "cycles"}).text(r); };
  if (report::group_by(cases, both).size() == count("n")) edge.covers.emplace_back("cycles");
  report::figure rate = report::value_figure("element_cycles_per_second", "/s");
  rate.label = "element-cycles a second";
  report::chart drawn = report::chart_of("Rate against the edge of the mesh", cases, edge, rate);
  report::chart_series theirs{"LULESH on an H200, not of this run"};
  for (const auto& size : report::group_by(cases, both)) {
    for (const case_result* result : size.cases) {
      if (!lulesh_rate(*result)) continue;
      theirs.points.push_back({*edge.value(*result), report::reading_of(lulesh_rate(*result))});
      break;
    }
  }
  if (!theirs.points.empty()) drawn.series.push_back(std::move(theirs));
  return drawn;
}

}  // namespace detail

inline report::document sedov_report(const results& run) {
  const report::case_list cases = report::cases_of(run, "sedov");
  const report::case_list timed =
      report::cases_where(report::timed_cases(cases),
                          [](const case_result& r) { return detail::rate_of(r).has_value(); });
  if (timed.empty()) return {};
  const case_result& best =
      *std::ranges::max(timed, {}, [](const case_result* r) { return *detail::rate_of(*r); });
  report::document made{.leads = {{"sedov", "element_cycles_per_second", "n"}}};
  made.conclude("The blast runs at up to " + detail::rate_text(*detail::rate_of(best)) +
                " element-cycles a second, at n=" + report::axis_text(best, "n") +
                (ran_on_host(best) ? " on the CPU." : " under " + best.memory + "."));
  made.add(detail::rate_chart(cases), report::shown::on_page);
  made.add(detail::speed_table(timed));
  std::vector<report::figure> answer;
  for (const char* name :
       {"time", "origin_energy", "max_abs_diff", "total_abs_diff", "max_rel_diff"}) {
    answer.push_back(report::value_figure(name));
  }
  made.add(report::table_of("The answer, and how far it is from symmetric", timed, answer));
  return made;
}

}  // namespace tare::sedov
