#pragma once

// What the two data-transfer studies conclude.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/study.hpp>

namespace tare::workloads::transfer {

namespace detail {

using report::case_group;
using report::case_list;
using report::figure;

inline constexpr const char* usual = "standard";

/// A smaller lead names no winner. Life cycles vary far more than kernel times.
inline constexpr double kernel_noise = 0.01;
inline constexpr double cycle_noise = 0.05;

/// The time of `uses` life cycles and the one set-up before them.
inline figure cost_of(double uses) {
  return {"", "set-up and life cycle", "s", [uses](const case_result& r) {
            if (!r.phases) return report::reading();
            return report::reading_of(r.setup_time.value_or(0) + uses * r.phases->total);
          }};
}

struct ranked_policy {
  std::string name;
  double ratio = 1;
};

/// Compares each policy with `standard`, across the points at which all of them are ok.
class policy_means {
 public:
  explicit policy_means(const case_list& cases) {
    const case_list ok = report::ok_cases(cases);
    for (const auto& each : report::group_by(ok, &case_result::memory))
      policies_.push_back(each.key);
    for (case_group& point : report::group_by(ok, point_name)) {
      ++all_points_;
      if (report::group_by(point.cases, &case_result::memory).size() < policies_.size()) continue;
      points_.push_back(std::move(point));
    }
  }

  [[nodiscard]] bool can_compare() const {
    return policies_.size() > 1 && std::ranges::count(policies_, usual) > 0;
  }

  /// The geometric mean of a policy's time over `standard`'s.
  [[nodiscard]] std::optional<double> ratio(const std::string& policy, const figure& time) const {
    double logs = 0;
    double count = 0;
    for (const case_group& point : points_) {
      const case_result* own = report::under_policy(point.cases, policy);
      if (own == nullptr) continue;
      const double ours = time.value(*own).value_or(0);
      const double theirs = time.value(*report::under_policy(point.cases, usual)).value_or(0);
      if (!(ours > 0 && theirs > 0)) continue;
      logs += std::log(ours / theirs);
      ++count;
    }
    return count > 0 ? std::optional(std::exp(logs / count)) : std::nullopt;
  }

  /// Empty if no policy has the figure.
  [[nodiscard]] std::optional<ranked_policy> best(const figure& time) const {
    std::optional<ranked_policy> found;
    for (const auto& policy : policies_) {
      const auto mean = ratio(policy, time);
      if (mean && (!found || *mean < found->ratio)) found = {policy, *mean};
    }
    return found;
  }

  /// The fewest uses over which a policy with shorter life cycles also beats `standard` in all.
  [[nodiscard]] double uses_to_repay(const std::string& policy) const {
    const auto repaid = [&](double uses) { return ratio(policy, cost_of(uses)).value_or(0) < 1; };
    double few = 0;
    double enough = 0x1p40;
    while (enough - few > 1) {
      const double middle = std::floor((few + enough) / 2);
      (repaid(middle) ? enough : few) = middle;
    }
    return enough;
  }

  /// `On average`, with the points that it is over if some are left out.
  [[nodiscard]] std::string scope() const {
    if (points_.size() == all_points_) return "On average";
    return "On average over the " + std::to_string(points_.size()) + " of " +
           std::to_string(all_points_) + " workloads that ran under every policy";
  }

 private:
  std::vector<std::string> policies_;
  std::vector<case_group> points_;
  std::size_t all_points_ = 0;
};

inline std::string lead_text(const ranked_policy& best, const std::string& what, double noise) {
  if (best.ratio < 1 - noise) {
    return best.name + " has the shortest " + what + ", " + report::ratio_text(best.ratio) +
           " standard's";
  }
  return "no policy shortens standard's " + what + " by more than " + text::percent(noise, 0);
}

/// The best policy for many uses, with what its set-up costs, and the best for one.
inline std::string cycle_finding(const policy_means& means) {
  const auto many = means.best(report::figure_named("phase_total"));
  const auto one = means.best(cost_of(1));
  if (!many || !one) return "";
  std::string said = lead_text(*many, "life cycle", cycle_noise);
  const double alone = means.ratio(many->name, cost_of(1)).value_or(many->ratio);
  if (many->ratio < 1 - cycle_noise && alone > many->ratio * (1 + cycle_noise)) {
    said += ", but with its set-up one use takes " + report::ratio_text(alone) + " standard's time";
    if (alone >= 1) {
      said += ", and it needs " + text::fixed(means.uses_to_repay(many->name), 0) +
              " uses to come out ahead";
    }
  }
  if (one->name == many->name) return said + ".";
  if (one->ratio < 1 - cycle_noise) {
    return said + ". For one use " + one->name + " is fastest, at " +
           report::ratio_text(one->ratio) + ".";
  }
  return said + (many->ratio < 1 - cycle_noise ? ". For one use no policy beats standard." : ".");
}

inline std::string modes_conclusion(const policy_means& means) {
  const auto kernel = means.best(report::figure_named("median"));
  const std::string cycle = cycle_finding(means);
  if (!kernel) return cycle.empty() ? "" : means.scope() + ", " + cycle;
  return means.scope() + ", " + lead_text(*kernel, "kernel time", kernel_noise) +
         (cycle.empty() ? "." : "; " + cycle);
}

/// Adds a row with a cell for each policy of a table whose columns they are.
inline void add_row(report::table& grid, const std::string& name,
                    const std::function<std::string(const std::string& policy)>& cell) {
  if (grid.key_columns == 0 || grid.rows.empty()) return;
  std::vector<std::string> row(grid.rows[0].size());
  for (std::size_t at = grid.key_columns; at < row.size(); ++at) row[at] = cell(grid.rows[0][at]);
  if (std::ranges::all_of(row, &std::string::empty)) return;
  row[0] = name;
  grid.rows.push_back(std::move(row));
  grid.cases.emplace_back();
}

/// `standard`'s time, and the other policies' over it. Where it has none, their own times.
inline report::table ratio_table(const std::string& title, const case_list& cases,
                                 const figure& time, const policy_means& means) {
  const figure ratio = report::beside_policy(cases, usual).ratio(time, "");
  report::table grid = report::cross_table(
      title + (means.can_compare() ? ", and other policies' over standard's" : ""), cases,
      report::by_policy(), [&](const case_result& r) {
        return r.memory != usual && ratio.read(r) ? ratio.text(r) : time.text(r);
      });
  if (!means.can_compare()) return grid;
  add_row(grid, "geometric mean", [&](const std::string& policy) {
    const auto mean = means.ratio(policy, time);
    return mean ? report::ratio_text(*mean) : "";
  });
  return grid;
}

/// The median set-up of each policy that has one, and what it makes of a single use.
inline void add_setup_rows(report::table& grid, const case_list& cases, const policy_means& means) {
  const figure& setup = report::figure_named("setup_time");
  const std::size_t rows = grid.rows.size();
  add_row(grid, "set-up, once", [&](const std::string& policy) {
    case_list own = report::cases_where(cases, [&](const case_result& r) {
      return r.memory == policy && r.status == status::ok && setup.read(r);
    });
    std::ranges::sort(own, {}, [&](const case_result* r) { return setup.value(*r); });
    return own.empty() ? "" : setup.text(*own[own.size() / 2]);
  });
  if (grid.rows.size() == rows || !means.can_compare()) return;
  add_row(grid, "one use with set-up", [&](const std::string& policy) {
    const auto mean = means.ratio(policy, cost_of(1));
    return mean ? report::ratio_text(*mean) : "";
  });
}

/// Bars of each policy's time over `standard`'s, a group for each workload.
inline report::chart ratio_bars(const std::string& title, const case_list& cases,
                                const figure& time) {
  const report::naming points = report::naming_of(cases, {report::policy_dimension});
  report::dimension x{
      "workload", report::names_in(cases, &case_result::axes), [&](const case_result& r) {
        return std::optional<axis_value>(points.varying.empty() ? points.shared : points.text(r));
      }};
  x.covers.emplace_back(report::workload_dimension);
  report::chart drawn = report::chart_of(
      title, cases, x, report::beside_policy(cases, usual).ratio(time, "time over standard's"));
  drawn.style = report::chart_style::bars;
  drawn.y.log = false;
  drawn.guides.push_back({"no change", 1});
  return drawn;
}

/// `7.36x as long under standard (32 threads against 1024)`
inline std::string worst_beside_best(const case_group& policy) {
  const case_result& best = *report::fastest(policy.cases);
  const case_result& worst =
      *std::ranges::max(policy.cases, {}, [](const case_result* r) { return r->kernel->median; });
  return report::ratio_text(worst.kernel->median / best.kernel->median) + " as long under " +
         policy.key + " (" + report::axis_text(worst, "threads") + " threads against " +
         report::axis_text(best, "threads") + ")";
}

/// About the first problem, if the run has several.
inline std::string threads_conclusion(const case_list& cases) {
  const case_list timed = report::cases_where(report::timed_cases(cases),
                                              [](const case_result& r) { return !ran_on_host(r); });
  const report::naming rest = report::naming_of(timed, {"threads", report::policy_dimension});
  const auto problems = report::group_by(timed, [&](const case_result& r) { return rest.text(r); });
  if (problems.empty()) return "";
  std::vector<std::string> findings;
  for (const case_group& policy : report::group_by(problems[0].cases, &case_result::memory)) {
    if (policy.cases.size() > 1) findings.push_back(worst_beside_best(policy));
  }
  if (findings.empty()) return "";
  const case_result& best = *report::fastest(problems[0].cases);
  return (problems.size() > 1 ? "At " + problems[0].key + ", the" : "The") +
         " kernel is fastest with " + report::axis_text(best, "threads") +
         " threads a block under " + best.memory + ", at " + text::time(best.kernel->median) +
         ". Beside the best size, the worst takes " + text::join(findings) + ".";
}

}  // namespace detail

/// Workloads down and policies across, for the kernel time and for the life cycle. A single policy
/// has its figures across.
inline report::document modes_report(const results& run) {
  const report::case_list cases = report::all_cases(run);
  const detail::policy_means means(cases);
  const report::figure& kernel = report::figure_named("median");
  const report::figure& cycle = report::figure_named("phase_total");
  report::document made;
  if (report::group_by(report::ok_cases(cases), &case_result::memory).size() == 1) {
    made.add(report::table_of(
        "Under " + report::usual_policy(cases), cases,
        {kernel, report::interval_figure(), report::figure_named("bytes_per_second"),
         report::figure_named("flops_per_second"), cycle}));
    return made;
  }
  if (means.can_compare()) {
    made.conclude(detail::modes_conclusion(means));
    for (const auto& [title, time] : {std::pair{"Life cycle, once set up", cycle},
                                      std::pair{"One use, set-up included", detail::cost_of(1)},
                                      std::pair{"Kernel time", kernel}}) {
      made.add(detail::ratio_bars(title, cases, time), report::shown::on_page);
    }
  }
  made.add(detail::ratio_table("Kernel time", cases, kernel, means));
  report::table cycles = detail::ratio_table("Life cycle", cases, cycle, means);
  detail::add_setup_rows(cycles, cases, means);
  made.add(std::move(cycles));
  return made;
}

/// Threads a block down and policies across.
inline report::document threads_report(const results& run) {
  const report::case_list cases = report::cases_where(
      report::all_cases(run),
      [](const case_result& r) { return find_axis(r.axes, "threads") != nullptr; });
  const report::figure& kernel = report::figure_named("median");
  report::document made;
  made.conclude(detail::threads_conclusion(cases));
  made.add(report::chart_of("Kernel time against threads a block", cases,
                            report::by_axis("threads"), kernel),
           report::shown::on_page);

  const report::naming rest = report::naming_of(cases, {"threads"});
  std::unordered_map<std::string, const case_result*> best;
  for (const auto& group :
       report::group_by(cases, [&](const case_result& r) { return rest.text(r); })) {
    best[group.key] = report::fastest(group.cases);
  }
  const std::string shared = report::naming_of(cases, {report::policy_dimension}).shared;
  made.add(report::cross_table(
      "Kernel time" + (shared.empty() ? "" : " of " + shared) + ", and that over the policy's best",
      cases, report::by_policy(), [&](const case_result& r) -> std::string {
        const case_result* fastest = best.at(rest.text(r));
        if (!r.kernel || fastest == nullptr) return "";
        return kernel.text(r) + " " +
               report::ratio_text(r.kernel->median / fastest->kernel->median);
      }));
  return made;
}

}  // namespace tare::workloads::transfer
