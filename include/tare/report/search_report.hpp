#pragma once

// The report of a search: each problem's ranking, the best single choice, and the time against
// each tuning axis.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/baseline.hpp>
#include <tare/report/document.hpp>
#include <tare/report/kernel_columns.hpp>
#include <tare/report/options.hpp>
#include <tare/report/pivot.hpp>
#include <tare/report/winners.hpp>

namespace tare::report {

namespace detail {

/// One problem, and what its winner is compared with.
struct searched_problem {
  case_group all;
  case_list ranked;                        ///< the winner first; empty if there is none
  const case_result* reference = nullptr;  ///< the baseline or the default, if that is ranked
  const char* reference_name = "default";

  searched_problem(case_group problem, const options& asked) : all(std::move(problem)) {
    ranked = cases_where(timed_cases(all.cases),
                         [](const case_result& r) { return r.standing->rank > 0; });
    std::ranges::stable_sort(ranked, {}, [](const case_result* r) { return r->standing->rank; });
    if (!asked.baseline.empty()) reference_name = "baseline";
    for (const case_result* each : all.cases) {
      const bool is_it =
          asked.baseline.empty() ? each->standing->is_default : has_settings(*each, asked.baseline);
      if (is_it && reference == nullptr && std::ranges::count(ranked, each) > 0) reference = each;
    }
  }

  [[nodiscard]] std::size_t ties() const {
    return cases_where(
               ranked,
               [](const case_result& r) { return r.standing->tied && r.standing->rank > 1; })
        .size();
  }

  /// `1.42x as fast as the default, block=256 (1.409 to 1.431)`
  [[nodiscard]] std::string gain_text() const {
    if (reference == nullptr) return "";
    const std::string what = std::string("the ") + reference_name;
    const std::string values = variant_name(*reference);
    if (reference == ranked.front()) return values == what ? "" : "it is " + what;
    const std::string named = values == what ? what : what + ", " + values;
    const stats::estimate& ratio = reference->standing->ratio;
    if (reference->standing->tied) return "it is no faster than " + named;
    return "it is " + ratio_text(ratio.median) + " as fast (" + range_text(ratio) + ") as " + named;
  }

  /// `The fastest of 6 variants is block=512, at 35.1 µs; it is ...`, without its first word.
  [[nodiscard]] std::string finding() const {
    const std::string variants = text::counted(all.cases.size(), "variant", "variants");
    if (ranked.empty()) return "search of " + variants + " found none that runs and is right.";
    const std::string gain = gain_text();
    std::string said = "fastest of " + variants + " is " + variant_name(*ranked.front()) + ", at " +
                       text::time(ranked.front()->kernel->median) +
                       (gain.empty() ? "." : "; " + gain + ".");
    if (ties() > 0)
      said += " " + text::counted(ties(), "other is", "others are") + " tied with it.";
    return said;
  }
};

/// The winner, those tied with it, the next few, and the reference.
inline case_list ranking_rows(const searched_problem& problem, bool verbose) {
  constexpr std::size_t most_ties = 8;
  constexpr std::size_t next_few = 4;
  case_list rows;
  std::size_t ties = 0;
  std::size_t others = 0;
  for (const case_result* each : problem.ranked) {
    const bool has_room = each->standing->tied ? ties++ <= most_ties : others++ < next_few;
    if (verbose || has_room || each == problem.reference) rows.push_back(each);
  }
  return rows;
}

/// `1.013 (1.009 to 1.017)`
inline std::string over_best_text(const case_result& result) {
  const stats::estimate& ratio = result.standing->ratio;
  return ratio.low ? ratio_digits(ratio.median) + " (" + range_text(ratio) + ")" : "";
}

/// A line for each reason for which variants were set aside.
inline std::vector<std::string> set_aside_notes(const case_list& variants) {
  const case_list skipped =
      cases_where(variants, [](const case_result& r) { return r.status == status::skipped; });
  std::vector<std::string> notes;
  for (const auto& [reason, sharing] : group_by(skipped, &case_result::reason)) {
    const std::string more =
        sharing.size() > 1 ? " and " + std::to_string(sharing.size() - 1) + " more" : "";
    notes.push_back("Set aside, " + variant_name(*sharing.front()) + more + ": " + reason);
  }
  return notes;
}

/// Adds the kernels' facts to a ranking, or where they do not fit, returns a table of their own.
inline table place_kernel_columns(table& ranking) {
  table wider = ranking;
  add_kernel_columns(wider);
  if (fits_a_line(wider) || wider.rows[0].size() == ranking.rows[0].size()) {
    ranking = std::move(wider);
    return {};
  }
  table apart{.title = ranking.title + ": kernels", .cases = ranking.cases};
  for (const auto& row : ranking.rows) apart.rows.push_back({row.front()});
  add_kernel_columns(apart);
  return apart;
}

/// The ranking, and perhaps a second table for its kernels.
inline std::pair<table, table> ranking_tables(const searched_problem& problem, bool verbose) {
  const case_list rows = ranking_rows(problem, verbose);
  table grid{.title = problem.all.key};
  grid.rows.resize(rows.size() + 1);
  for (const case_result* each : rows) grid.cases.emplace_back(1, each);
  add_column(grid, "rank", [](const case_result& r) { return std::to_string(r.standing->rank); });
  for (const dimension& each : naming_of(problem.all.cases).varying) {
    add_column(grid, each.label,
               [&](const case_result& r) { return each.value(r) ? each.text(r) : "unset"; });
  }
  grid.key_columns = grid.rows[0].size();
  add_column(grid, "time", [](const case_result& r) { return text::time(r.kernel->median); });
  add_column(grid, "/ best", over_best_text);
  add_column(grid, "", [&](const case_result& r) {
    std::vector<std::string> words;
    if (r.standing->tied) words.emplace_back(r.standing->rank == 1 ? "winner" : "tied");
    if (&r == problem.reference) words.emplace_back(problem.reference_name);
    return text::join(words);
  });
  table kernels = rows.empty() ? table{} : place_kernel_columns(grid);
  // Where there is room for one rate, it is the one that is nearer to its peak.
  std::array rates{"bytes_per_second", "flops_per_second", "items_per_second"};
  if (!rows.empty() && compute_share(*rows[0]) > bandwidth_share(*rows[0]))
    std::swap(rates[0], rates[1]);
  for (const char* key : rates) {
    table wider = grid;
    add_column(wider, figure_named(key));
    if (fits_a_line(wider)) grid = std::move(wider);
  }
  if (const std::size_t more = problem.ranked.size() - rows.size(); more > 0) {
    grid.notes.push_back("--verbose lists " + std::to_string(more) + " more; the slowest takes " +
                         ratio_text(problem.ranked.back()->standing->ratio.median) + " as long.");
  }
  for (auto& note : set_aside_notes(problem.all.cases)) grid.notes.push_back(std::move(note));
  return {std::move(grid), std::move(kernels)};
}

/// Every variant against one tuning axis, and a line through the best at each of its values.
inline chart parameter_chart(const searched_problem& problem, const dimension& along) {
  dimension x = along;
  x.covers = names_in(problem.all.cases, &case_result::axes);
  const figure& time = figure_named("median");
  case_list best;
  for (const case_group& value :
       group_by(problem.all.cases, [&](const case_result& r) { return x.text(r); })) {
    const case_list ranked =
        cases_where(value.cases, [](const case_result& r) { return r.standing->rank > 0; });
    best.push_back(ranked.empty() ? value.cases.front() : fastest(ranked));
  }
  std::erase(best, nullptr);
  const bool alone = naming_of(problem.all.cases).varying.size() == 1;
  chart drawn = chart_of(problem.all.key + ": time against " + x.label,
                         alone ? problem.all.cases : problem.ranked, x, time);
  if (alone || drawn.series.empty()) return drawn;
  drawn.style = chart_style::points;
  drawn.series.front().name = "every variant";
  for (chart_series& each : chart_of("", best, x, time).series) {
    drawn.series.push_back({"the best at each " + x.label, std::move(each.points)});
  }
  return drawn;
}

inline table choice_table(const std::string& of, const single_choice& choice) {
  table grid =
      table_of("The best single choice for " + of + ": " + variant_name(*choice.cases.front()),
               choice.cases, {});
  add_column(grid, "time", [](const case_result& r) { return text::time(r.kernel->median); });
  std::vector<std::string> losses;
  for (const double loss : choice.losses) losses.push_back(text::percent(loss));
  add_cells(grid, "loses", std::move(losses));
  std::vector<std::string> winners;
  for (const case_result* winner : choice.winners) winners.push_back(variant_name(*winner));
  add_cells(grid, "to the winner", std::move(winners));
  return grid;
}

/// For one workload under one policy. `named` is whether the run has others.
inline std::string search_finding(const case_group& workload,
                                  const std::vector<searched_problem>& problems,
                                  const single_choice& choice, bool named) {
  if (problems.size() == 1)
    return (named ? "For " + workload.key + ", the " : "The ") + problems.front().finding();
  const std::string start = named ? "For " + workload.key + ", " : "Over ";
  const std::string count =
      (named ? "over " : "") + std::to_string(problems.size()) + " problems, ";
  const auto lost =
      std::ranges::count_if(problems, [](const auto& each) { return each.ranked.empty(); });
  const std::string unsolved =
      lost > 0 ? " No variant works for " + std::to_string(lost) + " of them." : "";
  if (choice.cases.empty()) return start + count + "no one variant works for all." + unsolved;
  const std::string loss = text::percent(std::ranges::max(choice.losses));
  return start + count + "the best single choice is " + variant_name(*choice.cases.front()) +
         ", which loses " + (loss == "0.0%" ? "nothing" : "at most " + loss) +
         " to a problem's own winner." + unsolved;
}

}  // namespace detail

/// Of the problems that have been decided.
inline document search_report(const results& run, const options& asked) {
  constexpr std::size_t most_charted = 12;
  const case_list placed =
      cases_where(all_cases(run), [](const case_result& r) { return r.standing.has_value(); });
  const auto workloads = by_workload_and_policy(placed);
  std::vector<std::string> findings;
  std::vector<table> tables;
  std::vector<chart> charts;
  std::size_t charted = 0;
  for (const case_group& workload : workloads) {
    std::vector<detail::searched_problem> problems;
    for (case_group& each : group_by(workload.cases, search_name))
      problems.emplace_back(std::move(each), asked);
    const single_choice choice = best_single_choice(workload.cases);
    findings.push_back(detail::search_finding(workload, problems, choice, workloads.size() > 1));
    for (const detail::searched_problem& problem : problems) {
      auto [ranking, kernels] = detail::ranking_tables(problem, asked.verbose);
      if (problems.size() > 1)
        ranking.notes.insert(ranking.notes.begin(), "The " + problem.finding());
      tables.push_back(std::move(ranking));
      tables.push_back(std::move(kernels));
      if (charted++ >= most_charted) continue;
      for (const dimension& each : naming_of(problem.all.cases).varying) {
        charts.push_back(detail::parameter_chart(problem, each));
      }
    }
    if (choice.cases.size() > 1) tables.push_back(detail::choice_table(workload.key, choice));
  }
  document made{.summarised = placed, .answers_options = true};
  made.conclude(text::join(findings, " "));
  for (chart& each : charts) made.add(std::move(each), shown::on_page);
  for (table& each : tables) made.add(std::move(each));
  return made;
}

}  // namespace tare::report
