#pragma once

// What one call of `run` or `tune` has to measure.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <tare/cli/run_options.hpp>
#include <tare/report/baseline.hpp>
#include <tare/sweep/grid_source.hpp>
#include <tare/sweep/search_source.hpp>

namespace tare::cli {

/// The cases of a shard. It refers to the plan and the options that it was made from.
struct shard_work {
  std::vector<std::size_t> indices;  ///< in rising order
  /// Makes their source, given the results of an earlier run.
  std::function<std::unique_ptr<detail::case_source>(detail::result_store&)> source;
};

inline shard_work grid_work(const detail::plan& cases, const run_options& asked) {
  const std::vector<std::size_t> indices = detail::grid_source::indices_of(cases, asked.shard);
  return {indices, [&cases, &asked, indices](detail::result_store& store) {
            return std::make_unique<detail::grid_source>(cases, indices, asked.timer, store);
          }};
}

inline shard_work search_work(const detail::plan& cases, const run_options& asked) {
  const auto problems = detail::search_source::problems_of(cases, asked.shard);
  std::vector<std::size_t> indices;
  for (const auto& each : problems) indices.insert(indices.end(), each.begin(), each.end());
  std::ranges::sort(indices);
  detail::search_request search{asked.timer, asked.request.settings};
  if (const auto& chosen = asked.request.shown.options.baseline; !chosen.empty()) {
    search.is_baseline = [&chosen](const case_result& r) {
      return report::has_settings(r, chosen);
    };
  }
  return {std::move(indices), [&cases, problems, search](detail::result_store& store) {
            return std::make_unique<detail::search_source>(cases, problems, search, store);
          }};
}

inline shard_work work_of(const detail::plan& cases, const run_options& asked) {
  return asked.selection.search ? search_work(cases, asked) : grid_work(cases, asked);
}

}  // namespace tare::cli
