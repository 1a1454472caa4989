#pragma once

// The search of one problem, in three stages: a first look at each variant, a race between those
// that could win, and a last turn for the winner and for the variant that it is compared with.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/compare/noise.hpp>
#include <tare/stats/race.hpp>
#include <tare/support/stopwatch.hpp>
#include <tare/sweep/case_source.hpp>
#include <tare/sweep/shared_timer.hpp>

namespace tare::detail {

namespace search_tuning {

/// Three samples have a median, and a short kernel gets as many more as cost next to nothing.
inline constexpr turn first_look{.least_samples = 3, .duration = 1e-3};
inline constexpr turn in_race{.least_samples = 3, .duration = 2e-3};
/// Six samples are the fewest with an interval.
inline constexpr turn last{.least_samples = 6, .duration = 5e-3, .last = true};
/// A variant that takes this many times as long as the best so far is not worth a second sample.
inline constexpr double hopeless = 1.2;

}  // namespace search_tuning

/// What a search is asked for.
struct search_request {
  std::string timer;  ///< a name, or empty to let tare choose
  tare::settings settings;
  /// Whether a variant is the one that the winner is compared with. Without it, the untuned one is.
  std::function<bool(const case_result&)> is_baseline{};
};

/// Refuses settings that leave a search nothing to rank by.
inline void require_searchable(const settings& asked) {
  if (asked.once || !asked.kernel || asked.iterations != 1) {
    throw input_error(
        "a search ranks kernel times, so it measures no life cycles and no single runs");
  }
}

class problem_search {
 public:
  /// `variants` are cases of the plan. Those that `store` holds have had their first look.
  problem_search(const plan& cases, std::vector<std::size_t> variants, const search_request& asked,
                 result_store& store)
      : cases_(cases),
        asked_(asked),
        store_(store),
        indices_(std::move(variants)),
        timer_(asked.timer) {
    for (const std::size_t index : indices_) {
      const case_result* earlier = store.find(index);
      results_.push_back(earlier != nullptr ? std::optional(*earlier) : std::nullopt);
      if (earlier != nullptr) note_time(*earlier);
    }
    advance();
  }

  /// The same until it is told the result. Nothing once the problem is decided.
  [[nodiscard]] const std::optional<case_order>& order() const { return order_; }

  void tell(case_result result) {
    std::optional<case_result>& own = results_[current_];
    if (!race_) {
      note_time(result);
      store_.keep(indices_[current_], *(own = std::move(result)));
      return advance();
    }
    const bool usable = can_win(result);
    const auto time =
        usable ? std::optional(stats::block_mean(result.kernel->samples)) : std::nullopt;
    if (order_->turn->last) {
      had_last_turn_.push_back(current_);
      if (!usable) race_->remove(current_);
    } else {
      race_->add(time, clock_.elapsed());
    }
    own = result.kernel ? pooled(*own, std::move(result)) : std::move(result);
    advance();
  }

 private:
  /// The later result, with the samples and the checks of both.
  static case_result pooled(const case_result& earlier, case_result later) {
    kernel_time& time = *later.kernel;
    time.samples.insert(time.samples.begin(), earlier.kernel->samples.begin(),
                        earlier.kernel->samples.end());
    static_cast<stats::estimate&>(time) = stats::estimate_median(time.samples, time.resolution);
    later.first_call = earlier.first_call;
    later.sampling_time = earlier.sampling_time.value_or(0) + later.sampling_time.value_or(0);
    later.checked_runs += earlier.checked_runs;
    later.worst_error = std::max(later.worst_error, earlier.worst_error);
    return later;
  }

  void note_time(const case_result& result) {
    any_verified_ = any_verified_ || result.verified;
    if (can_win(result)) best_ = std::min(best_, result.kernel->median);
  }

  /// One that is not verified can win only where none is.
  [[nodiscard]] bool can_win(const case_result& result) const {
    return result.status == status::ok && result.kernel && result.kernel->median > 0 &&
           (result.verified || !any_verified_);
  }

  void ask(std::size_t variant, const turn& brief) {
    current_ = variant;
    order_ = case_order{indices_[variant], timer_, brief};
  }

  void advance() {
    if (!race_ && ask_first_look()) return;
    // If all that could win have failed since, the others race.
    if (!race_ || race_->field().empty()) start_race();
    if (const auto next = race_->next()) return ask(*next, search_tuning::in_race);
    if (!race_->field().empty()) {
      for (const std::size_t variant : {race_->field().front(), reference()}) {
        if (std::ranges::count(had_last_turn_, variant) == 0)
          return ask(variant, search_tuning::last);
      }
    }
    order_.reset();
    decide();
  }

  /// Returns whether one is still needed. Those that got another timer than their rivals get a
  /// second.
  bool ask_first_look() {
    for (const bool may_share : {true, false}) {
      while (looked_ < results_.size() && results_[looked_]) ++looked_;
      if (looked_ < results_.size()) {
        turn brief = search_tuning::first_look;
        brief.hopeless = search_tuning::hopeless * best_;
        ask(looked_, brief);
        return true;
      }
      if (may_share) share_timer();
    }
    return false;
  }

  void share_timer() {
    report::case_list all;
    for (const auto& each : results_) all.push_back(&*each);
    const report::case_list timed = timed_on_gpu(all);
    if (timed.empty()) return;
    timer_ = timer_to_share(timed);
    looked_ = 0;
    best_ = HUGE_VAL;
    for (auto& each : results_) {
      if (each->kernel && each->timer != timer_) each.reset();
      if (each) note_time(*each);
    }
  }

  void start_race() {
    std::vector<std::optional<stats::first_look>> looks(results_.size());
    stats::stopping_goal goal{.precision = asked_.settings.precision,
                              .budget = asked_.settings.budget};
    for (std::size_t at = 0; at < results_.size(); ++at) {
      if (!can_win(*results_[at])) continue;
      const kernel_time& time = *results_[at]->kernel;
      looks[at] = stats::first_look{time.median, time.median};
      for (const double sample : time.samples) looks[at]->best = std::min(looks[at]->best, sample);
      goal.resolution = time.resolution;
    }
    race_.emplace(looks, goal);
    clock_.lap();
  }

  /// The variant that the winner is compared with, or else the winner.
  [[nodiscard]] std::size_t reference() const {
    for (std::size_t at = 0; at < results_.size(); ++at) {
      if (!can_win(*results_[at])) continue;
      if (asked_.is_baseline ? asked_.is_baseline(*results_[at]) : cases_.is_untuned(indices_[at]))
        return at;
    }
    return race_->field().front();
  }

  /// From the race if the variant stayed in it for long enough, and else as between two runs.
  [[nodiscard]] stats::estimate ratio_to(std::size_t winner, std::size_t variant) const {
    if (variant == winner) return {1, {}, {}};
    if (const auto raced = race_->ratio(variant)) return *raced;
    const auto time = [&](std::size_t at) {
      return *report::noisy_kernel_time(*results_[at], std::nullopt);
    };
    return stats::noisy_ratio(time(winner), time(variant), reach_).interval();
  }

  /// One that left the race early has a wide interval, which alone does not make it a rival. A lead
  /// within one step of the timer shows nothing.
  [[nodiscard]] bool is_tied(std::size_t variant, stats::estimate ratio) const {
    const double threshold = asked_.settings.precision;
    const kernel_time& time = *results_[variant]->kernel;
    if (ratio.low) *ratio.low -= time.resolution / time.median;
    return stats::judge(ratio, threshold) != stats::verdict::slower &&
           (std::ranges::count(race_->field(), variant) > 0 || ratio.median <= 1 + 2 * threshold);
  }

  void decide() {
    std::vector<standing> places(results_.size());
    std::vector<std::size_t> ranked;
    for (std::size_t at = 0; at < results_.size(); ++at) {
      places[at].is_default = cases_.is_untuned(indices_[at]);
      if (!can_win(*results_[at])) continue;
      const std::size_t winner = race_->field().front();
      places[at].ratio = ratio_to(winner, at);
      places[at].tied = is_tied(at, places[at].ratio);
      ranked.push_back(at);
    }
    std::ranges::stable_sort(ranked, {}, [&](std::size_t at) {
      return std::pair(!places[at].tied,
                       at == race_->field().front() ? 0 : places[at].ratio.median);
    });
    for (std::size_t place = 0; place < ranked.size(); ++place)
      places[ranked[place]].rank = place + 1;
    for (std::size_t at = 0; at < results_.size(); ++at) {
      results_[at]->standing = places[at];
      store_.keep(indices_[at], std::move(*results_[at]));
    }
  }

  const plan& cases_;
  const search_request& asked_;
  result_store& store_;
  std::vector<std::size_t> indices_;
  std::vector<std::optional<case_result>> results_;  ///< of each variant, so far
  std::string timer_;
  std::optional<stats::race> race_;
  std::vector<std::size_t> had_last_turn_;
  std::optional<case_order> order_;
  std::size_t current_ = 0;  ///< whose order that is
  std::size_t looked_ = 0;   ///< all before it have had their first look
  double best_ = HUGE_VAL;
  double reach_ = stats::reach_for(1);
  bool any_verified_ = false;
  stopwatch clock_;
};

}  // namespace tare::detail
