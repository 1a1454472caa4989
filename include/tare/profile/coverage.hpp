#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <tare/profile/event.hpp>

namespace tare::profiling {

/// How much time a set of intervals covers, in bounded memory. They may come in any order. Of one
/// that comes more than `window` intervals late, the overlap with the others is estimated.
class coverage {
 public:
  static constexpr std::size_t window = std::size_t{1} << 16U;

  void add(nanoseconds start, nanoseconds end) {
    total_ += end - start;
    if (start < settled_until_) {
      cover_late(start, std::min(end, settled_until_));
      start = settled_until_;
    }
    first_ = std::min(first_, start);
    last_ = std::max(last_, end);
    if (end <= start) return;
    in_order_ = in_order_ && (open_.empty() || open_.back().first <= start);
    open_.emplace_back(start, end);
    if (open_.size() == 2 * window) settle(window);
  }

  /// The time in which at least one interval was open. Ask when all have been added.
  nanoseconds covered() {
    settle(open_.size());
    return settled_;
  }

  /// The sum of their lengths.
  [[nodiscard]] nanoseconds total() const { return total_; }
  [[nodiscard]] nanoseconds last() const { return last_; }
  /// From the first start to the last end.
  [[nodiscard]] nanoseconds extent() const { return last_ > first_ ? last_ - first_ : 0; }

 private:
  using interval = std::pair<nanoseconds, nanoseconds>;

  /// Adds up the earliest `count` intervals and forgets them.
  void settle(std::size_t count) {
    if (!in_order_) std::sort(open_.begin(), open_.end());
    in_order_ = true;
    for (std::size_t index = 0; index < count; ++index) {
      const auto [start, end] = open_[index];
      settled_ += std::max(end, settled_until_) - std::max(start, settled_until_);
      settled_until_ = std::max(settled_until_, end);
    }
    open_.erase(open_.begin(), open_.begin() + static_cast<std::ptrdiff_t>(count));
  }

  /// Takes the gaps in the settled time to be spread evenly.
  void cover_late(nanoseconds start, nanoseconds end) {
    const auto gap_share = static_cast<double>(settled_until_ - first_ - settled_) /
                           static_cast<double>(settled_until_ - first_);
    const nanoseconds within = std::max(end, first_) - std::max(start, first_);
    settled_ += end - start - within;
    settled_ += static_cast<nanoseconds>(static_cast<double>(within) * gap_share);
    first_ = std::min(first_, start);
  }

  std::vector<interval> open_;
  bool in_order_ = true;
  nanoseconds total_ = 0;
  nanoseconds settled_ = 0;
  nanoseconds settled_until_ = std::numeric_limits<nanoseconds>::min();
  nanoseconds first_ = std::numeric_limits<nanoseconds>::max();
  nanoseconds last_ = std::numeric_limits<nanoseconds>::min();
};

}  // namespace tare::profiling
