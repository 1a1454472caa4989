#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <tare/registry/axis_text.hpp>
#include <tare/registry/catalog.hpp>

namespace tare::detail {

/// Whether a tuning axis is as a program would have it untuned: at its only default value, or among
/// several, at its member's or at the first of a type list. `value` is null where it is left unset.
inline bool is_untuned(const entry& source, const axis& target, const axis_value* value) {
  const std::vector<axis_value> usual = default_values(target);
  if (usual.empty() || value == nullptr) return usual.empty() && value == nullptr;
  if (usual.size() == 1 || !target.is_set_to) return *value == usual.front();
  return target.is_set_to(source.makers.front().make(source.code)->parameters(), *value);
}

/// The points of one registration: every combination of its axes' values, numbered from 0. Later
/// axes vary faster, and tuning axes fastest, so that their cases share one set of inputs.
class grid {
 public:
  /// `asked[i]` replaces the values of axis `i`, unless it is empty.
  grid(const entry& source, std::vector<std::vector<axis_value>> asked)
      : entry_(&source), values_(std::move(asked)) {
    std::vector<dimension> found;
    for (std::size_t index = 0; index < source.axes.size(); ++index) {
      const std::string& zip = source.axes[index].zip;
      const auto shared = std::ranges::find_if(found, [&](const dimension& other) {
        return !zip.empty() && source.axes[other.front()].zip == zip;
      });
      (shared != found.end() ? *shared : found.emplace_back()).push_back(index);
    }
    for (const dimension& axes : found) {
      settle(axes);
      if (!values_[axes.front()].empty()) dimensions_.push_back(axes);
    }
    std::ranges::stable_partition(
        dimensions_, [&](const dimension& axes) { return !source.axes[axes.front()].tuning; });
  }

  [[nodiscard]] const entry& source() const { return *entry_; }

  /// A real, since a careless selection can overflow any integer.
  [[nodiscard]] double points() const {
    double count = 1;
    for (const auto& axes : dimensions_) count *= static_cast<double>(values_[axes.front()].size());
    return count;
  }

  [[nodiscard]] std::vector<axis_setting> settings(std::size_t point) const {
    std::vector<axis_setting> listed;
    const auto chosen = values_at(point);
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      const axis& each = entry_->axes[index];
      if (chosen[index] != nullptr) listed.push_back({each.name, *chosen[index], each.tuning});
    }
    return listed;
  }

  /// The workload with its members set to the point's values.
  [[nodiscard]] std::unique_ptr<job> make_job(std::size_t point) const {
    const auto chosen = values_at(point);
    const std::size_t type = type_at(chosen).value();
    auto made = entry_->makers[type].make(entry_->code);
    for (std::size_t index = entry_->type_axes; index < chosen.size(); ++index) {
      if (chosen[index] == nullptr) continue;
      entry_->axes[index].assign(type, made->parameters(), *chosen[index]);
    }
    return made;
  }

  /// Whether the template's constraints and each of the registration's `where` keep the point.
  [[nodiscard]] bool keeps(std::size_t point) const {
    if (entry_->type_axes == 0 && entry_->filters.empty()) return true;
    const auto type = type_at(values_at(point));
    if (!type || entry_->filters.empty()) return type.has_value();
    const auto made = make_job(point);
    return std::ranges::all_of(entry_->filters,
                               [&](const auto& keep) { return keep(*type, made->parameters()); });
  }

 private:
  /// The axes that advance together: one, unless they are zipped.
  using dimension = std::vector<std::size_t>;
  using row = std::vector<axis_value>;

  /// Gives the axes of a dimension equally many values, with no row twice. Where only some of them
  /// were asked for, those pick among the registered rows.
  void settle(const dimension& axes) {
    const auto was_asked = [&](std::size_t index) { return !values_[index].empty(); };
    const bool all_asked = std::ranges::all_of(axes, was_asked);
    // A range repeats nothing, and searching millions of values would hold up their refusal.
    if (const row& only = values_[axes.front()];
        all_asked && axes.size() == 1 &&
        std::ranges::adjacent_find(only, std::greater_equal{}) == only.end()) {
      return;
    }
    std::vector<row> columns;
    for (const std::size_t index : axes) {
      columns.push_back(all_asked ? std::move(values_[index])
                                  : default_values(entry_->axes[index]));
    }
    const std::size_t length = common_length(axes, columns);
    std::vector<row> settled(axes.size());
    std::set<row> seen;
    for (std::size_t at = 0; at < length; ++at) {
      row next;
      for (const row& column : columns) next.push_back(column[column.size() == 1 ? 0 : at]);
      if (!(all_asked || is_picked(axes, next))) continue;
      if (!entry_->measure && !seen.insert(next).second) continue;
      for (std::size_t place = 0; place < axes.size(); ++place)
        settled[place].push_back(next[place]);
    }
    for (std::size_t place = 0; place < axes.size(); ++place) {
      if (!all_asked) require_all_found(axes[place], settled[place]);
      values_[axes[place]] = std::move(settled[place]);
    }
  }

  /// A single value goes with each of the others'.
  [[nodiscard]] std::size_t common_length(const dimension& axes,
                                          const std::vector<row>& columns) const {
    const std::size_t length = std::ranges::max_element(columns, {}, &row::size)->size();
    for (const row& column : columns) {
      if (column.size() == length || column.size() == 1) continue;
      throw input_error(entry_->name + "'s axes " + entry_->axes[axes.front()].zip +
                        " are zipped, and need equally many values");
    }
    return length;
  }

  [[nodiscard]] bool is_picked(const dimension& axes, const row& candidate) const {
    for (std::size_t place = 0; place < axes.size(); ++place) {
      const row& asked = values_[axes[place]];
      if (!asked.empty() && std::ranges::find(asked, candidate[place]) == asked.end()) return false;
    }
    return true;
  }

  void require_all_found(std::size_t index, const row& found) const {
    const axis& zipped = entry_->axes[index];
    for (const auto& value : values_[index]) {
      if (std::ranges::find(found, value) != found.end()) continue;
      throw input_error(entry_->name + " has no case with " +
                        to_text(axis_setting{zipped.name, value}) + "; its axes " + zipped.zip +
                        " are zipped, so give values for each of them");
    }
  }

  /// Null for an axis without values.
  [[nodiscard]] std::vector<const axis_value*> values_at(std::size_t point) const {
    std::vector<const axis_value*> chosen(values_.size());
    for (auto axes = dimensions_.rbegin(); axes != dimensions_.rend(); ++axes) {
      const std::size_t length = values_[axes->front()].size();
      for (const std::size_t index : *axes) chosen[index] = &values_[index][point % length];
      point /= length;
    }
    return chosen;
  }

  /// The place among the entry's makers; nothing if the template rejects the combination.
  [[nodiscard]] std::optional<std::size_t> type_at(
      const std::vector<const axis_value*>& chosen) const {
    std::size_t combination = 0;
    for (std::size_t index = 0; index < entry_->type_axes; ++index) {
      const auto& names = entry_->axes[index].choices;
      const auto digit = std::ranges::find(names, to_text(*chosen[index])) - names.begin();
      combination = combination * names.size() + static_cast<std::size_t>(digit);
    }
    const auto& makers = entry_->makers;
    const auto found =
        std::ranges::lower_bound(makers, combination, {}, &entry::maker::combination);
    if (found == makers.end() || found->combination != combination) return std::nullopt;
    return found - makers.begin();
  }

  const entry* entry_;
  std::vector<row> values_;
  std::vector<dimension> dimensions_;
};

}  // namespace tare::detail
