#pragma once

// The fastest variant of each problem, and the best one for all of them.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/report/groups.hpp>

namespace tare::report {

inline bool is_search(const results& run) {
  return std::ranges::any_of(run.cases,
                             [](const case_result& r) { return r.standing.has_value(); });
}

/// The winner among the variants of one problem, or null. Where no search has ranked them, it is
/// the one with the shortest kernel time.
inline const case_result* winner_of(const case_list& variants) {
  for (const case_result* each : variants) {
    if (each->standing && each->standing->rank == 1) return each;
  }
  const case_list verified = cases_where(variants, [](const case_result& r) { return r.verified; });
  return fastest(verified.empty() ? variants : verified);
}

/// The winner of each problem that has one.
inline case_list winners_among(const case_list& cases) {
  case_list winners;
  for (const case_group& problem : group_by(cases, search_name)) {
    if (const case_result* winner = winner_of(problem.cases)) winners.push_back(winner);
  }
  return winners;
}

/// The run with only its winners.
inline results winners_of(const results& run) {
  results kept{run.context};
  for (const case_result* winner : winners_among(all_cases(run))) kept.cases.push_back(*winner);
  return kept;
}

/// A variant's time over its problem's winner's; nothing if it could not win.
inline std::optional<double> over_winner(const case_result& variant, const case_result& winner) {
  if (variant.standing) {
    return variant.standing->rank > 0 ? std::optional(variant.standing->ratio.median)
                                      : std::nullopt;
  }
  const bool comparable = !timed_cases({&variant}).empty() && variant.verified == winner.verified;
  return comparable ? std::optional(variant.kernel->median / winner.kernel->median) : std::nullopt;
}

/// One variant at each problem of a workload that has a winner.
struct single_choice {
  case_list cases;
  case_list winners;
  std::vector<double> losses;  ///< its time over the winner's, less 1
};

/// Of the variants that work for every problem, the one with the least geometric mean of its times
/// over the winners'. `cases` are of one workload and one policy. It is empty if there is none.
inline single_choice best_single_choice(const case_list& cases) {
  std::unordered_map<std::string, single_choice> choices;
  std::vector<std::string> names;
  std::size_t problems = 0;
  for (const case_group& problem : group_by(cases, search_name)) {
    const case_result* winner = winner_of(problem.cases);
    if (winner == nullptr) continue;
    ++problems;
    for (const case_group& variant : group_by(problem.cases, variant_name)) {
      const auto ratio = over_winner(*variant.cases.front(), *winner);
      if (!ratio) continue;
      if (problems == 1) names.push_back(variant.key);
      single_choice& choice = choices[variant.key];
      choice.cases.push_back(variant.cases.front());
      choice.winners.push_back(winner);
      choice.losses.push_back(std::max(*ratio - 1, 0.0));
    }
  }
  single_choice best;
  double least = HUGE_VAL;
  for (const std::string& name : names) {
    double logs = 0;
    for (const double loss : choices[name].losses) logs += std::log1p(loss);
    if (choices[name].cases.size() < problems || logs >= least) continue;
    least = logs;
    best = choices[name];
  }
  return best;
}

/// The cases of each workload under each policy.
inline std::vector<case_group> by_workload_and_policy(const case_list& cases) {
  return group_by(cases, [](const case_result& r) { return r.workload + policy_suffix(r); });
}

/// Leaves two runs with one case for each problem, without its tuning axes: the winner, or if there
/// is none, one that shows why. Returns a line for each problem whose winner has changed.
inline std::vector<std::string> keep_winners(results& before, results& after) {
  std::unordered_map<std::string, std::string> earlier;
  std::vector<std::string> changes;
  for (results* run : {&before, &after}) {
    std::vector<case_result> kept;
    for (const case_group& problem : group_by(all_cases(*run), search_name)) {
      const case_result* winner = winner_of(problem.cases);
      const auto gravity = [](const case_result* r) { return r->status; };
      case_result& one = kept.emplace_back(
          winner != nullptr ? *winner : *std::ranges::max(problem.cases, {}, gravity));
      const std::string variant = variant_name(one);
      std::erase_if(one.axes, [](const axis_setting& axis) { return axis.tuning; });
      if (winner == nullptr) continue;
      const auto [old, is_new] = earlier.try_emplace(match_key(one), variant);
      if (run == &after && !is_new && old->second != variant) {
        changes.push_back(problem.key + ": " + old->second + ", then " + variant);
      }
    }
    run->cases = std::move(kept);
  }
  return changes;
}

}  // namespace tare::report
