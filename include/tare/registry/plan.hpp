#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <tare/registry/grid.hpp>
#include <tare/result/case_result.hpp>

namespace tare::detail {

inline void require_few_cases(double count) {
  if (count <= static_cast<double>(max_cases)) return;
  throw input_error("the selection has " + text::significant(count, 12) +
                    " cases, and the limit is ten million");
}

/// A grid, and the policies under which each of its points runs.
struct block {
  grid points;
  std::vector<memory_choice> memories;
};

/// The cases of a selection, in the order in which they run. The policies of a point are adjacent.
class plan {
 public:
  explicit plan(std::vector<block> blocks) : blocks_(std::move(blocks)) {
    double count = 0;
    for (const auto& each : blocks_) {
      count += each.points.points() * static_cast<double>(each.memories.size());
    }
    require_few_cases(count);
    for (std::uint32_t index = 0; index < blocks_.size(); ++index) add_cases(index);
  }

  [[nodiscard]] std::size_t size() const { return cases_.size(); }

  /// Counts up from 0 with each point, so the cases of one comparison share it.
  [[nodiscard]] std::size_t comparison(std::size_t index) const { return cases_[index].comparison; }

  /// A result that holds only the case's workload, policy and axes.
  [[nodiscard]] case_result named(std::size_t index) const {
    const grid& points = blocks_[cases_[index].block].points;
    return {.workload = points.source().name,
            .memory = memory(index).name,
            .axes = points.settings(cases_[index].point)};
  }

  /// The same for the cases of one registration, and for no others.
  [[nodiscard]] const entry& source(std::size_t index) const {
    return blocks_[cases_[index].block].points.source();
  }

  /// The case's number in the grid of its registration.
  [[nodiscard]] std::size_t point(std::size_t index) const { return cases_[index].point; }

  /// Whether each of the case's tuning axes is as a program would have it untuned.
  [[nodiscard]] bool is_untuned(std::size_t index) const {
    const std::vector<axis_setting> settings = named(index).axes;
    return std::ranges::all_of(source(index).axes, [&](const axis& each) {
      return !each.tuning ||
             detail::is_untuned(source(index), each, find_axis(settings, each.name));
    });
  }

  [[nodiscard]] const memory_choice& memory(std::size_t index) const {
    return blocks_[cases_[index].block].memories[cases_[index].memory];
  }

  [[nodiscard]] std::unique_ptr<job> make_job(std::size_t index) const {
    return blocks_[cases_[index].block].points.make_job(cases_[index].point);
  }

 private:
  struct place {
    std::uint32_t block;
    std::uint32_t point;
    std::uint32_t memory;
    std::uint32_t comparison;
  };

  void add_cases(std::uint32_t index) {
    const block& source = blocks_[index];
    if (source.memories.empty()) return;
    const auto points = static_cast<std::uint32_t>(source.points.points());
    for (std::uint32_t point = 0; point < points; ++point) {
      if (!source.points.keeps(point)) continue;
      const std::uint32_t comparison = cases_.empty() ? 0 : cases_.back().comparison + 1;
      for (std::uint32_t policy = 0; policy < source.memories.size(); ++policy) {
        cases_.push_back({index, point, policy, comparison});
      }
    }
  }

  std::vector<block> blocks_;
  std::vector<place> cases_;
};

}  // namespace tare::detail
