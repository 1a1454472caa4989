#pragma once

// The statistics of a paired comparison. Variants take turns, so that whatever drifts (clocks,
// temperature, a neighbour's load) acts on all alike and leaves their ratios alone.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <tare/stats/median.hpp>
#include <tare/stats/ratio.hpp>
#include <tare/stats/stopping_rule.hpp>

namespace tare::stats {

/// The rounds after which the order of `variants` is in balance.
inline std::size_t balanced_rounds(std::size_t variants) {
  return variants % 2 == 0 ? variants : 2 * variants;
}

/// Whose turn it is at a place in a round, by a Williams design: over `balanced_rounds`, each
/// variant takes each place equally often, and follows each other variant equally often.
inline std::size_t variant_at(std::size_t variants, std::size_t round, std::size_t place) {
  if (round % balanced_rounds(variants) >= variants) place = variants - 1 - place;
  const std::size_t in_first_round = place % 2 == 1 ? (place + 1) / 2 : variants - place / 2;
  return (in_first_round + round) % variants;
}

/// The mean without the lowest and highest eighth. It passes over a sample that was held up, and
/// unlike a median it is finer than the timer's step. `times` must not be empty.
inline double block_mean(std::span<const double> times) {
  return trimmed_mean(times, times.size() / 8).mean;
}

/// Gathers blocks of rounds. Each block gives one ratio of each variant to the first, and the
/// median of those has an interval whatever their distribution.
class pairing {
 public:
  /// Fewer blocks give an interval that is just their range.
  static constexpr std::size_t fewest_blocks = 12;

  pairing(std::size_t variants, stopping_goal goal) : goal_(goal), ratios_(variants) {}

  /// Takes each variant's times from a block that ended `elapsed` seconds after sampling began.
  /// Returns why sampling should stop, or nothing to go on. It stops for precision only when the
  /// order so far is `balanced`.
  std::optional<stop_reason> add(const std::vector<std::vector<double>>& block, bool balanced,
                                 double elapsed) {
    if (std::ranges::none_of(block, [](const auto& times) { return times.empty(); })) {
      const double unit = block_mean(block.front());
      for (std::size_t at = 0; at < block.size() && unit > 0; ++at) {
        ratios_[at].push_back(block_mean(block[at]) / unit);
      }
    }
    const std::size_t blocks = ratios_.front().size();
    // Judging sorts each series, so long ones are judged each time they have grown by an eighth.
    if (balanced && blocks >= std::max(fewest_blocks, judged_ + judged_ / 8)) {
      judged_ = blocks;
      if (std::ranges::all_of(ratios_, [&](const auto& each) { return settled(each); })) {
        return stop_reason::precise;
      }
    }
    return elapsed >= goal_.budget ? std::optional(stop_reason::budget) : std::nullopt;
  }

  /// A variant's time over the first's; nothing if no block has given one.
  [[nodiscard]] std::optional<estimate> ratio(std::size_t variant) const {
    if (ratios_[variant].empty()) return std::nullopt;
    return estimate_median(ratios_[variant]);
  }

 private:
  [[nodiscard]] bool settled(const std::vector<double>& ratios) const {
    const estimate found = estimate_median(ratios);
    return *half_width(found) <= goal_.precision * found.median &&
           judge(found, goal_.precision) != verdict::cannot_tell;
  }

  stopping_goal goal_;
  std::vector<std::vector<double>> ratios_;
  std::size_t judged_ = 0;
};

}  // namespace tare::stats
