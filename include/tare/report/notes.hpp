#pragma once

// The sentences under a table.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <tare/report/caveats.hpp>
#include <tare/report/compare/noise.hpp>
#include <tare/report/groups.hpp>
#include <tare/report/kernel_text.hpp>

namespace tare::report {

namespace detail {

/// Names some of the cases of a list in few words.
class case_names {
 public:
  explicit case_names(const case_list& all) : count_(all.size()) {
    for (const case_result* result : all) {
      ++policies_[result->memory];
      ++workloads_[result->workload];
    }
  }

  /// "all", whole policies, whole workloads, or the cases. Failed cases are all named.
  [[nodiscard]] std::string of(const case_list& some) const {
    constexpr std::size_t most_named = 4;
    if (some.size() == count_ && count_ > 1) return "all";
    std::vector<std::string> names = whole(some, &case_result::memory, policies_);
    if (names.empty()) names = whole(some, &case_result::workload, workloads_);
    if (names.empty()) {
      for (const case_result* result : some) names.push_back(case_name(*result));
      if (names.size() > most_named + 1 && some.front()->status != status::failed) {
        names.resize(most_named);
        names.push_back("and " + std::to_string(some.size() - most_named) + " more");
      }
    }
    return text::join(names);
  }

 private:
  using counts = std::unordered_map<std::string, std::size_t>;

  /// The cases' policies or workloads, unless another case has one of them.
  static std::vector<std::string> whole(const case_list& some, std::string case_result::* name,
                                        const counts& in_all) {
    std::vector<std::string> names;
    for (const case_group& group : group_by(some, name)) {
      if (group.cases.size() < in_all.at(group.key)) return {};
      names.push_back(group.key);
    }
    return names;
  }

  std::size_t count_;
  counts policies_;
  counts workloads_;
};

}  // namespace detail

/// Why cases were skipped or failed, and the caveats and local memory of the others. Cases with the
/// same remark share a line. So do many with two clusters or with local memory, unless `verbose`
/// asks for each one's figures.
inline std::vector<std::string> remarks(const case_list& cases, bool verbose) {
  const auto clustered = [](const case_result* r) { return r->kernel && r->kernel->clusters; };
  const bool brief = !verbose && std::ranges::count_if(cases, clustered) > 2;
  const auto has_local = [](const case_result* r) { return !local_memory_remark(*r).empty(); };
  const bool brief_local = !verbose && std::ranges::count_if(cases, has_local) > 2;
  std::vector<case_group> found;
  std::unordered_map<std::string, std::size_t> places;
  for (const case_result* result : cases) {
    const bool ok = result->status == status::ok;
    std::vector<std::string> own = ok ? caveats(*result) : std::vector{status_text(*result)};
    if (has_local(result)) {
      own.push_back(brief_local ? local_memory + std::string(", whose size --verbose gives")
                                : local_memory_remark(*result));
    }
    for (std::string& said : own) {
      if (brief && said.starts_with(two_clusters)) {
        said = two_clusters + std::string(" of times, which --verbose gives");
      }
      const auto [place, added] = places.try_emplace(said, found.size());
      if (added) found.push_back({said, {}});
      found[place->second].cases.push_back(result);
    }
  }
  const detail::case_names names(cases);
  std::vector<std::string> lines;
  for (const auto& [said, sharing] : found) {
    const std::string who = names.of(sharing);  // a lambda has no policy to name
    lines.push_back(who.empty() ? said : who + ": " + said);
  }
  return lines;
}

/// The case that the others of a point are compared with: `standard`, or else the first.
inline const case_result* baseline_of(const case_list& cases) {
  const case_result* standard = under_policy(cases, "standard");
  return standard != nullptr || cases.empty() ? standard : cases.front();
}

/// The number of iterations at which two life cycles take equally long, if they ever do. Each is a
/// fixed cost, the first iteration included, plus a steady cost for each later iteration.
inline std::optional<double> break_even(const life_cycle_time& a, const life_cycle_time& b) {
  if (a.iterations < 2 || b.iterations < 2) return std::nullopt;
  const auto later = [](const life_cycle_time& cycle) {
    return cycle.kernel - cycle.first_iteration;
  };
  const auto steady = [&](const life_cycle_time& cycle) {
    return later(cycle) / static_cast<double>(cycle.iterations - 1);
  };
  // Steady costs this close are the same kernel on the same memory, and any crossing is noise.
  if (std::abs(steady(a) - steady(b)) <= 0.02 * std::max(steady(a), steady(b))) return std::nullopt;
  const double more = ((a.total - later(a)) - (b.total - later(b))) / (steady(b) - steady(a));
  return more > 0 ? std::optional(1 + more) : std::nullopt;
}

inline std::vector<std::string> break_even_notes(const case_list& point) {
  std::vector<std::string> notes;
  const case_result* base = baseline_of(point);
  for (const case_result* other : point) {
    if (other == base || !base->phases || !other->phases || base->phases->iterations < 2) continue;
    const auto& ours = *other->phases;
    const auto& theirs = *base->phases;
    std::string note = other->memory + " and " + base->memory;
    if (const auto count = break_even(ours, theirs)) {
      const bool gains =
          ours.kernel - ours.first_iteration < theirs.kernel - theirs.first_iteration;
      note += " break even at " + text::fixed(std::ceil(*count), 0) + " iterations; beyond that " +
              (gains ? other : base)->memory + " is faster";
    } else {
      note += " do not break even: " + (ours.total < theirs.total ? other : base)->memory +
              " stays ahead";
    }
    notes.push_back(note);
  }
  return notes;
}

/// The fastest values of the tuning axes, for each setting of the other axes and each policy, and
/// how many others cannot be told from them.
inline std::vector<std::string> tuning_notes(const case_list& workload) {
  constexpr double threshold = 0.005;
  const auto median = [](const case_result* result) { return result->kernel->median; };
  const auto time_of = [](const case_result* r) { return *noisy_kernel_time(*r, std::nullopt); };
  const double reach = stats::reach_for(1);
  std::vector<std::string> notes;
  for (const case_group& problem : group_by(timed_cases(workload), search_name)) {
    const case_result* best = fastest(problem.cases);
    const case_result* worst = std::ranges::max(problem.cases, {}, median);
    if (variant_name(*best) == variant_name(*worst)) continue;
    const auto best_time = time_of(best);
    const case_list tied = cases_where(problem.cases, [&](const case_result& r) {
      const auto ratio = stats::noisy_ratio(best_time, time_of(&r), reach).interval();
      return &r != best && stats::judge(ratio, threshold) != stats::verdict::slower;
    });
    std::string note =
        "fastest for " + problem.key + ": " + variant_name(*best) + ", " + text::time(median(best));
    if (!tied.empty()) {
      note += ", tied with " + (tied.size() == 1 ? variant_name(*tied.front())
                                                 : std::to_string(tied.size()) + " others");
    }
    notes.push_back(note + " (the slowest takes " + ratio_text(median(worst) / median(best)) +
                    " as long" + (mixes_timers(problem.cases) ? "; the timers differ)" : ")"));
  }
  return notes;
}

}  // namespace tare::report
