#pragma once

// Each case beside the variant that it is to be compared with.

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/report/compare/noise.hpp>
#include <tare/report/dimension.hpp>
#include <tare/report/figures.hpp>
#include <tare/report/ratio_text.hpp>

namespace tare::report {

/// A case's value of an axis, or its policy or workload.
inline std::optional<axis_value> setting_of(const case_result& result, const std::string& name) {
  if (const axis_value* value = find_axis(result.axes, name)) return *value;
  if (name == policy_dimension) return result.memory;
  if (name == workload_dimension) return result.workload;
  return std::nullopt;
}

inline bool has_settings(const case_result& result, const std::vector<axis_setting>& settings) {
  return std::ranges::all_of(settings, [&](const axis_setting& each) {
    const auto value = setting_of(result, each.name);
    return value && matching_text(*value) == matching_text(each.value);
  });
}

/// For each case, the one that has the chosen values and is otherwise the same. A baseline of
/// another workload need not have the same tuning axes, if there is only one.
class baselines {
 public:
  baselines(const case_list& cases, std::vector<axis_setting> chosen) : chosen_(std::move(chosen)) {
    std::unordered_map<std::string, const case_result*> exact;
    std::unordered_map<std::string, case_list> loose;
    const case_list ok = ok_cases(cases);
    for (const case_result* result : ok) {
      if (!has_settings(*result, chosen_)) continue;
      exact.try_emplace(key_of(*result, true), result);
      loose[key_of(*result, false)].push_back(result);
    }
    for (const case_result* result : ok) {
      if (const auto same = exact.find(key_of(*result, true)); same != exact.end()) {
        (*of_)[result] = same->second;
      } else if (const case_list& near = loose[key_of(*result, false)];
                 near.size() == 1 && near[0]->workload != result->workload) {
        (*of_)[result] = near[0];
      }
    }
  }

  /// Null if it has none.
  [[nodiscard]] const case_result* of(const case_result& result) const {
    const auto found = of_->find(&result);
    return found != of_->end() ? found->second : nullptr;
  }

  /// `block=128`, or `pinned`
  [[nodiscard]] std::string name() const {
    std::vector<std::string> parts;
    for (const axis_setting& each : chosen_) {
      const bool of_axis = each.name != policy_dimension && each.name != workload_dimension;
      parts.push_back(of_axis ? to_text(each) : to_text(each.value));
    }
    return text::join(parts, " ");
  }

  /// A figure over its baseline's: under 1 for a shorter time.
  [[nodiscard]] figure ratio(const figure& time, std::string label) const {
    return {"", std::move(label), "x",
            [*this, time](const case_result& result) -> reading {
              const case_result* base = of(result);
              const auto ours = time.value(result);
              const auto theirs = base != nullptr ? time.value(*base) : std::nullopt;
              return ours && theirs && *theirs > 0 ? reading_of(*ours / *theirs) : reading();
            },
            time.group == figure_group::kernel ? figure_group::comparison : time.group};
  }

  /// The speed-up of the kernel time, with its interval. That allows for the noise between one case
  /// and the next, as the comparison of two runs does.
  [[nodiscard]] std::vector<figure> kernel_speed_up() const {
    return speed_up({"speed_up", "speed-up", "x", {}, figure_group::comparison}, noisy_kernel_time);
  }

  [[nodiscard]] std::vector<figure> life_cycle_speed_up() const {
    return speed_up(
        {"life_cycle_speed_up", "life cycle's speed-up", "x", {}, figure_group::life_cycle},
        noisy_life_cycle);
  }

 private:
  [[nodiscard]] std::string key_of(const case_result& result, bool with_tuning) const {
    case_result rest{.workload = result.workload, .memory = result.memory, .axes = result.axes};
    for (const axis_setting& each : chosen_) {
      std::erase_if(rest.axes, [&](const auto& axis) { return axis.name == each.name; });
      if (each.name == policy_dimension) rest.memory.clear();
      if (each.name == workload_dimension) rest.workload.clear();
    }
    if (!with_tuning) std::erase_if(rest.axes, [](const auto& axis) { return axis.tuning; });
    return match_key(rest);
  }

  /// `described`, and the two ends of its interval for CSV.
  [[nodiscard]] std::vector<figure> speed_up(figure described,
                                             decltype(&noisy_life_cycle) time_of) const {
    described.read = [*this, time_of, reach = stats::reach_for(1)](const case_result& result) {
      const case_result* base = of(result);
      const auto ours = time_of(result, std::nullopt);
      const auto theirs = base != nullptr ? time_of(*base, std::nullopt) : std::nullopt;
      if (!ours || !theirs || !(ours->time > 0)) return reading();
      if (base == &result) return reading_of(1);
      return reading(stats::noisy_ratio(*ours, *theirs, reach).interval());
    };
    described.show = [*this, read = described.read](const case_result& result) -> std::string {
      const reading found = read(result);
      if (!found) return "";
      if (of(result) == &result) return "baseline";
      return ratio_text(found->median) + (found->low ? " (" + range_text(*found) + ")" : "");
    };
    const auto end = [&](const char* suffix, std::optional<double> stats::estimate::* which) {
      return figure{described.key + suffix, "", "x",
                    [which, read = described.read](const case_result& result) {
                      const reading found = read(result);
                      return found ? reading_of(*found.*which) : reading();
                    },
                    figure_group::data};
    };
    return {described, end("_low", &stats::estimate::low), end("_high", &stats::estimate::high)};
  }

  using case_map = std::unordered_map<const case_result*, const case_result*>;

  std::vector<axis_setting> chosen_;
  std::shared_ptr<case_map> of_ = std::make_shared<case_map>();  ///< figures keep copies of this
};

/// The policy that others are compared with: `standard`, or else the first that is ok.
inline std::string usual_policy(const case_list& cases) {
  const case_list ok = ok_cases(cases);
  return ok.empty() || under_policy(ok, "standard") != nullptr ? "standard" : ok.front()->memory;
}

/// Each case beside the same one under `policy`.
inline baselines beside_policy(const case_list& cases, const std::string& policy) {
  return {cases, {axis_setting{policy_dimension, policy}}};
}

}  // namespace tare::report
