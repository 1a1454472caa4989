#pragma once

// The table that UVMAsyncBench publishes: three rows for each group, a column for each policy.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <tare/report/csv.hpp>
#include <tare/report/dimension.hpp>
#include <tare/report/notes.hpp>

namespace tare::report {

namespace detail {

inline constexpr std::array breakdown_rows{"gpu_kernel", "memcpy", "allocation"};

inline std::optional<double> breakdown_time(const case_result* result, std::size_t row) {
  if (result == nullptr || !result->phases) return std::nullopt;
  const life_cycle_time& cycle = *result->phases;
  return std::array{cycle.kernel, cycle.to_device + cycle.to_host, cycle.allocate + cycle.free}.at(
      row);
}

/// The sum of the three rows of the point's baseline.
inline double breakdown_unit(const case_list& point) {
  const case_result* base = baseline_of(ok_cases(point));
  double sum = 0;
  for (std::size_t row = 0; row < breakdown_rows.size(); ++row) {
    sum += breakdown_time(base, row).value_or(0);
  }
  return sum;
}

}  // namespace detail

/// A group is a workload, scaled by its own `standard` rows. Where the points differ in nothing but
/// one tuning axis, a group is a value of that axis, and all are scaled by the first group's rows.
/// Where a group's name would stand for several points, a point's full name takes its place.
inline std::string breakdown(const results& run) {
  const case_list cases = all_cases(run);
  const auto points = group_by(cases, point_name);
  const std::vector<dimension> varying = naming_of(cases, {policy_dimension}).varying;
  const bool tuned = varying.size() == 1 && group_by(cases, problem_name).size() == 1;
  const auto short_name = [&](const case_result& result) {
    return tuned ? varying.front().text(result) : result.workload;
  };
  const auto policies = group_by(cases, &case_result::memory);
  const bool short_names = group_by(cases, short_name).size() == points.size();

  std::vector<std::string> cells{"group", ""};
  for (const auto& policy : policies) cells.push_back(csv_text(policy.key));
  std::string rows = csv_row(cells);
  for (const auto& point : points) {
    const double unit = detail::breakdown_unit((tuned ? points.front() : point).cases);
    for (std::size_t row = 0; row < detail::breakdown_rows.size(); ++row) {
      cells = {csv_text(short_names ? short_name(*point.cases.front()) : point.key),
               detail::breakdown_rows.at(row)};
      for (const auto& policy : policies) {
        const auto time = detail::breakdown_time(under_policy(point.cases, policy.key), row);
        cells.push_back(time ? csv_number(*time / unit) : "");
      }
      rows += csv_row(cells);
    }
  }
  return rows;
}

}  // namespace tare::report
