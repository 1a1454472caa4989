#pragma once

// The benchmarks that a command line chose, and their cases in NVBench's order.

#include <tare/nvbench/api/benchmark.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <tare/registry/selection.hpp>

namespace tare::front {

/// A value as `-a` takes it and `--list` shows it: of a power of two, the exponent.
inline std::string input_string(const suite_axis& axis, const axis_value& value) {
  if (axis.powers_of_two) {
    return std::to_string(
        std::countr_zero(static_cast<std::uint64_t>(std::get<std::int64_t>(value))));
  }
  const auto* const real = std::get_if<double>(&value);
  return real != nullptr ? text::significant(*real, 5) : to_text(value);
}

/// One case of a benchmark.
struct suite_state {
  std::size_t types = 0;  ///< its place among the benchmark's functions
  std::vector<axis_setting> values;
};

/// A benchmark, with what the command line has changed.
struct chosen_benchmark {
  explicit chosen_benchmark(const nvbench::benchmark_base& registered)
      : source(&registered), axes(registered.axes), options(registered.options()) {
    std::string error = registered.error;
    for (const suite_axis& axis : axes) {
      if (std::ranges::count(axes, axis.name, &suite_axis::name) == 1) continue;
      error = "the axis " + text::in_quotes(axis.name) + " is added twice";
    }
    if (!error.empty()) throw input_error("in registering " + registered.name + ": " + error);
  }

  /// On each of its devices. A real, since a careless selection can overflow any integer.
  [[nodiscard]] double count() const {
    double product = 1;
    for (const suite_axis& axis : axes) {
      product *=
          static_cast<double>(std::ranges::count(axis.points, true, &suite_axis::point::active));
    }
    return product;
  }

  /// Types vary slowest, and the last type axis fastest among them. Of the other axes the first
  /// varies fastest.
  [[nodiscard]] suite_state state(std::size_t number) const {
    suite_state found{.values = std::vector<axis_setting>(axes.size())};
    const auto take_digit = [&](std::size_t at) {
      const auto& points = axes[at].points;
      std::size_t place = 0;
      if (axes[at].holds == suite_axis::kind::type) {
        std::vector<std::size_t> active;
        for (std::size_t each = 0; each < points.size(); ++each) {
          if (points[each].active) active.push_back(each);
        }
        place = active[number % active.size()];
        number /= active.size();
      } else {
        place = number % points.size();
        number /= points.size();
      }
      found.values[at] = {axes[at].name, points[place].value};
      return place;
    };
    const auto type_axes = static_cast<std::size_t>(
        std::ranges::count(axes, suite_axis::kind::type, &suite_axis::holds));
    for (std::size_t at = type_axes; at < axes.size(); ++at) take_digit(at);
    for (std::size_t at = type_axes, weight = 1; at-- > 0; weight *= axes[at].points.size()) {
      found.types += weight * take_digit(at);
    }
    return found;
  }

  const nvbench::benchmark_base* source;
  std::vector<suite_axis> axes;
  case_options options;
  std::vector<int> devices;  ///< empty for the current one
};

/// The benchmarks that `-b` means: all of that name, or else the one with that number in `--list`.
inline std::vector<chosen_benchmark> choose_benchmarks(const std::string& typed) {
  std::vector<chosen_benchmark> named;
  std::vector<chosen_benchmark> numbered;
  std::size_t number = 0;
  for (const auto& each : benchmarks()) {
    if (each.name == typed) named.emplace_back(each);
    if (std::to_string(number++) == typed) numbered.emplace_back(each);
  }
  if (named.empty() && numbered.empty()) {
    throw input_error("there is no benchmark " + text::in_quotes(typed) + "; there are " +
                      std::to_string(number) +
                      ", numbered from 0: " + detail::names_of(benchmarks()));
  }
  return named.empty() ? numbered : named;
}

/// What `-a` is given: `NAME=VALUE`, `NAME=[A,B]` or `NAME=[FIRST:LAST:STRIDE]`, where `NAME[pow2]`
/// makes the values exponents.
class axis_override {
 public:
  explicit axis_override(const std::string& typed) {
    std::tie(name_, values_) = detail::split_setting(typed);
    values_ = text::split(values_, '\n').front();
    if (name_.ends_with("[pow2]")) {
      exponents_ = true;
      name_ = text::split(name_.substr(0, name_.rfind('[')), '\n').front();
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Returns whether the benchmark has the axis.
  bool apply(chosen_benchmark& chosen) const {
    const auto axis = std::ranges::find(chosen.axes, name_, &suite_axis::name);
    if (axis == chosen.axes.end()) return false;
    if (exponents_ && axis->holds != suite_axis::kind::int64) {
      throw input_error("[pow2] is for an axis of integers");
    }
    const std::vector<axis_value> values = read(*axis);
    if (axis->holds == suite_axis::kind::type) {
      for (auto& each : axis->points) each.active = std::ranges::count(values, each.value) > 0;
      return true;
    }
    axis->powers_of_two = exponents_;
    axis->points.clear();
    for (const axis_value& value : values) {
      axis->points.push_back(
          {exponents_ ? std::int64_t{1} << std::get<std::int64_t>(value) : value});
    }
    return true;
  }

 private:
  /// Within the brackets, the syntax is that of tare's own `-a`.
  [[nodiscard]] std::vector<axis_value> read(const suite_axis& axis) const {
    detail::axis target{.name = name_};
    if (axis.holds == suite_axis::kind::int64) target = detail::axis_of_type<std::int64_t>(name_);
    if (axis.holds == suite_axis::kind::float64) target = detail::axis_of_type<double>(name_);
    if (axis.holds == suite_axis::kind::type) target.holds = detail::axis::kind::choice;
    if (exponents_) {
      target.name = "an exponent";
      target.lowest = 0;
      target.highest = highest_exponent;
    }
    for (const auto& each : axis.points) {
      if (each.value == axis_value(values_)) return {each.value};  // also one in brackets
      target.values.push_back(each.value);
      if (axis.holds == suite_axis::kind::type) target.choices.push_back(to_text(each.value));
    }
    const bool listed = values_.starts_with('[') && values_.ends_with(']');
    return detail::parse_values(target, listed ? values_.substr(1, values_.size() - 2) : values_);
  }

  std::string name_;
  std::string values_;
  bool exponents_ = false;
};

}  // namespace tare::front
