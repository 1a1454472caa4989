#pragma once

// Two runs, case by case.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <tare/report/caveats.hpp>
#include <tare/report/compare/conditions.hpp>
#include <tare/report/compare/noise.hpp>
#include <tare/report/groups.hpp>

namespace tare::report {

struct compare_options {
  double threshold = 0.02;        ///< a smaller change, as a share, counts as none
  bool strict = false;            ///< missing cases and "cannot tell" fail too
  bool kernel = true;             ///< compare kernel times
  bool life_cycle = true;         ///< compare life cycles
  std::optional<double> noise{};  ///< between runs, as a share, in place of tare's own figures
};

/// One time that both runs have for a case.
struct compared_time {
  const case_result* result = nullptr;  ///< in the new run
  const char* measure = "";
  stats::noisy_time before;
  stats::noisy_time after;
  std::vector<difference> differences;
  stats::noisy_ratio ratio{};
  stats::verdict verdict = stats::verdict::cannot_tell;
};

/// A case with no times to compare, and why.
struct listed_case {
  const case_result* result = nullptr;
  std::string remark;
};

/// It points into both runs.
struct comparison {
  compare_options options;
  std::vector<compared_time> times{};
  std::vector<listed_case> broken{};    ///< newly failed, or were ok and are skipped or unverified
  std::vector<listed_case> vanished{};  ///< the new run asked for them, and lacks them
  std::vector<listed_case> missing{};   ///< others, or times, that the old run has alone
  std::vector<listed_case> added{};     ///< were not in the old run, or were not ok there
  bool gpu_before = false;              ///< the old run timed something on a GPU
  bool gpu_after = false;
  bool fell_back = false;  ///< either run found no GPU, and timed the CPU in its place

  [[nodiscard]] bool lost_gpu() const { return gpu_before && !gpu_after; }

  [[nodiscard]] std::size_t count(stats::verdict which) const {
    return static_cast<std::size_t>(std::ranges::count(times, which, &compared_time::verdict));
  }

  /// Whether there is enough to pass or fail on. Skipped cases alone are not, and nor are the CPU's
  /// times where the GPU's are simply gone.
  [[nodiscard]] bool overlaps() const {
    if (!times.empty()) return !broken.empty() || !lost_gpu();
    return std::ranges::any_of(
        broken, [](const listed_case& each) { return each.result->status != status::skipped; });
  }

  [[nodiscard]] bool passes() const {
    return overlaps() && !fell_back && broken.empty() && vanished.empty() &&
           count(stats::verdict::slower) == 0 &&
           (!options.strict || (missing.empty() && count(stats::verdict::cannot_tell) == 0));
  }
};

namespace detail {

/// Whether either run's times fall in two clusters, and both have enough samples for a mean.
inline bool calls_for_means(const case_result& old, const case_result& now) {
  const auto has_samples = [](const case_result& r) {
    return r.kernel && r.kernel->samples.size() >= 6;
  };
  return has_samples(old) && has_samples(now) && (old.kernel->clusters || now.kernel->clusters);
}

inline void compare_case(const case_in_run& before, const case_in_run& after, comparison& found) {
  const case_result& old = *before.result;
  const case_result& now = *after.result;
  if (old.status != status::ok) {
    const std::string state = now.status == status::ok ? "ok" : status_text(now);
    const bool broke = now.status == status::failed && old.status != status::failed;
    auto& list = broke ? found.broken : found.added;
    list.push_back({&now, std::string("was ") + name_of(old.status) + "; now " + state});
    return;
  }
  if (now.status != status::ok) {
    found.broken.push_back({&now, status_text(now)});
    return;
  }
  // Files from 0.1.0 call a CPU reference verified.
  if (old.verified && !now.verified && !ran_on_host(now)) {
    found.broken.push_back({&now, "no longer verified"});
  }
  const auto add = [&](const char* measure, decltype(&noisy_life_cycle) time_of, bool of_kernel) {
    const auto old_time = time_of(old, found.options.noise);
    const auto new_time = time_of(now, found.options.noise);
    if (old_time && new_time) {
      found.times.push_back(
          {&now, measure, *old_time, *new_time, differences(before, after, of_kernel)});
    } else if (old_time) {
      found.missing.push_back({&now, std::string("has no ") + measure});
    }
  };
  if (found.options.kernel) {
    const bool means = calls_for_means(old, now);
    add(means ? "kernel mean" : "kernel time", means ? noisy_kernel_mean : noisy_kernel_time, true);
    add("sustained time", noisy_sustained_time, true);
  }
  if (found.options.life_cycle) add("life cycle", noisy_life_cycle, false);
}

}  // namespace detail

/// Cases that a run holds more than once are matched in order. `expected` says of an old case
/// whether the new run asked for it too.
inline comparison compare(const results& before, const results& after,
                          const compare_options& options,
                          const std::function<bool(const case_result&)>& expected) {
  comparison found{
      .options = options,
      .gpu_before = timed_a_gpu(before),
      .gpu_after = timed_a_gpu(after),
      .fell_back = !before.context.fallback.empty() || !after.context.fallback.empty()};
  std::unordered_map<std::string, std::vector<std::size_t>> unmatched;
  for (std::size_t at = after.cases.size(); at-- > 0;) {
    unmatched[match_key(after.cases[at])].push_back(at);
  }
  std::vector<bool> matched(after.cases.size());
  for (const auto& old : before.cases) {
    const auto entry = unmatched.find(match_key(old));
    if (entry == unmatched.end() || entry->second.empty()) {
      auto& list = entry == unmatched.end() && expected(old) ? found.vanished : found.missing;
      list.push_back({&old, "only in the old run"});
      continue;
    }
    auto& places = entry->second;
    detail::compare_case({&before, &old}, {&after, &after.cases[places.back()]}, found);
    matched[places.back()] = true;
    places.pop_back();
  }
  for (std::size_t at = 0; at < matched.size(); ++at) {
    const case_result& now = after.cases[at];
    if (matched[at]) continue;
    auto& list = now.status == status::failed ? found.broken : found.added;
    list.push_back(
        {&now, "only in the new run" + (now.status == status::ok ? "" : "; " + status_text(now))});
  }

  const double reach = stats::reach_for(found.times.size());
  for (auto& each : found.times) {
    each.ratio = {each.before, each.after, reach};
    each.verdict = stats::judge(each.ratio.interval(), options.threshold);
    if (each.verdict == stats::verdict::same && !each.differences.empty()) {
      each.verdict = stats::verdict::cannot_tell;
    }
  }
  return found;
}

}  // namespace tare::report
