#pragma once

// The statistics of a race between variants. Each that is still in it has a turn in every round,
// and a turn gives one time: the mean of a few samples.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tare/stats/pairing.hpp>

namespace tare::stats {

namespace race_tuning {

/// After the first look, a variant goes on if its best sample is this near the best median. Noise
/// adds to a time, so a best sample is seldom too high by more.
inline constexpr double first_margin = 0.04;
/// Before there are intervals, a variant leaves if it was this far behind in every round so far.
inline constexpr double one_round_margin = 0.03;
inline constexpr double later_margin = 0.015;
/// The first round takes so many variants, or a quarter of all if that is more. Each round halves
/// that, down to the finalists. Where hundreds are alike, it matters little which of them wins.
inline constexpr std::size_t first_field = 48;
inline constexpr std::size_t finalists = 6;
/// Eight ratios are the fewest whose interval does not hang on the luck of one.
inline constexpr std::size_t fewest_rounds = 8;
inline constexpr std::size_t most_rounds = 24;

}  // namespace race_tuning

/// What the first look at a variant has shown.
struct first_look {
  double best = 0;  ///< of its samples
  double median = 0;
};

class race {
 public:
  /// Variants are known by their places in `looks`. One without a look takes no part.
  race(const std::vector<std::optional<first_look>>& looks, stopping_goal goal)
      : goal_(goal), turns_(looks.size()) {
    for (std::size_t at = 0; at < looks.size(); ++at) {
      if (looks[at]) field_.push_back(at);
    }
    if (field_.empty()) return;
    std::ranges::stable_sort(field_, {}, [&](std::size_t at) { return looks[at]->median; });
    const double limit =
        looks[field_.front()]->median * (1 + race_tuning::first_margin) + 2 * goal.resolution;
    room_ = std::max(race_tuning::first_field, field_.size() / 4);
    std::erase_if(field_, [&](std::size_t at) { return looks[at]->best > limit; });
    if (field_.size() > room_) field_.resize(room_);
    start_round();
  }

  /// Those that are still in, the leader first.
  [[nodiscard]] const std::vector<std::size_t>& field() const { return field_; }

  /// Whose turn it is; nothing once the race is over.
  [[nodiscard]] std::optional<std::size_t> next() const {
    return to_go_.empty() ? std::nullopt : std::optional(to_go_.back());
  }

  /// The time of that turn, which ended `elapsed` seconds into the race; or nothing if the variant
  /// has failed.
  void add(std::optional<double> time, double elapsed) {
    const std::size_t variant = to_go_.back();
    to_go_.pop_back();
    if (time) {
      turns_[variant].push_back(*time);
    } else {
      remove(variant);
    }
    if (!to_go_.empty()) return;
    ++rounds_;
    thin_field();
    if (elapsed < goal_.budget && !is_settled()) start_round();
  }

  void remove(std::size_t variant) { std::erase(field_, variant); }

  /// A variant's time over the leader's, from the rounds that both ran. Nothing until those are
  /// enough for an interval.
  [[nodiscard]] std::optional<estimate> ratio(std::size_t variant) const {
    const std::vector<double> ratios = ratios_of(variant);
    if (interval_rank(ratios.size()) == 0) return std::nullopt;
    const estimate found = estimate_median(ratios);
    const double of_means = score(variant) / score(field_.front(), ratios.size());
    return estimate{of_means, std::min(*found.low, of_means), std::max(*found.high, of_means)};
  }

 private:
  /// The order of a round is that of a paired comparison.
  void start_round() {
    if (field_.size() < 2) return;
    std::vector<std::size_t> listed = field_;
    std::ranges::sort(listed);
    for (std::size_t place = 0; place < listed.size(); ++place) {
      to_go_.push_back(listed[variant_at(listed.size(), rounds_, place)]);
    }
  }

  /// Over its first `rounds` turns, without the fastest and the slowest quarter.
  [[nodiscard]] double score(std::size_t variant, std::size_t rounds = SIZE_MAX) const {
    const auto times = std::span(turns_[variant].data(), std::min(rounds, turns_[variant].size()));
    return trimmed_mean(times, (times.size() + 1) / 4).mean;
  }

  [[nodiscard]] std::vector<double> ratios_of(std::size_t variant) const {
    const std::vector<double>& leader = turns_[field_.front()];
    std::vector<double> ratios;
    for (std::size_t round = 0; round < std::min(leader.size(), turns_[variant].size()); ++round) {
      ratios.push_back(turns_[variant][round] / leader[round]);
    }
    return ratios;
  }

  [[nodiscard]] bool has_lost(std::size_t variant) const {
    if (const auto found = ratio(variant)) return judge(*found, goal_.precision) == verdict::slower;
    const double margin = rounds_ == 1 ? race_tuning::one_round_margin : race_tuning::later_margin;
    const double step = goal_.resolution / score(field_.front());
    return std::ranges::min(ratios_of(variant)) > 1 + std::max(margin, goal_.precision) + step;
  }

  void thin_field() {
    std::ranges::stable_sort(field_, {}, [&](std::size_t variant) { return score(variant); });
    room_ = std::max(race_tuning::finalists, room_ / 2);
    std::vector<std::size_t> kept;
    for (const std::size_t variant : field_) {
      if (kept.size() < room_ && !has_lost(variant)) kept.push_back(variant);
    }
    field_ = kept;
  }

  [[nodiscard]] bool is_settled() const {
    if (rounds_ >= race_tuning::most_rounds) return true;
    return rounds_ >= race_tuning::fewest_rounds &&
           std::ranges::all_of(
               field_, [&](std::size_t at) { return *half_width(*ratio(at)) <= goal_.precision; });
  }

  stopping_goal goal_;
  std::vector<std::vector<double>> turns_;  ///< each variant's times, one a round
  std::vector<std::size_t> field_;
  std::vector<std::size_t> to_go_;  ///< in this round, the next last
  std::size_t room_ = 0;
  std::size_t rounds_ = 0;
};

}  // namespace tare::stats
