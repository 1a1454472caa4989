#pragma once

// `tare tune` as a call. It searches workloads that the program has registered, and the host
// compiler is enough for it.
//
//   const tare::results found = tare::tune({.workloads = "row_sums", .axes = {"cols=4096"}});
//   tare::print(found);

#include <tare/requirements.hpp>

#include <cstddef>
#include <cstdio>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/run_report.hpp>
#include <tare/report/terminal.hpp>
#include <tare/report/winners.hpp>
#include <tare/sweep/case_runner.hpp>
#include <tare/sweep/context.hpp>
#include <tare/sweep/search_source.hpp>

namespace tare {

/// What to search. Each text is written as on the command line.
struct search {
  std::string workloads{};          ///< as for `-w`; empty for all
  std::vector<std::string> axes{};  ///< as for `-a`
  std::string memory{};             ///< as for `-m`
  std::string timer{};              ///< as for `-t`
  tare::settings settings{};        ///< its passes are made of each winner and each default
};

namespace detail {

struct results_in_memory final : result_store {
  std::map<std::size_t, case_result> cases;

  void keep(std::size_t index, case_result result) override {
    result.index = index;
    cases[index] = std::move(result);
  }
  [[nodiscard]] const case_result* find(std::size_t index) const override {
    return cases.contains(index) ? &cases.at(index) : nullptr;
  }
};

}  // namespace detail

/// Searches in this process, on the current device. Each case has its `standing`. Throws
/// `input_error` for a bad selection or where there is no GPU, and `std::runtime_error` after a
/// variant has left the GPU unusable, as an illegal access does.
inline results tune(const search& asked) {
  detail::validate(asked.settings);
  detail::require_searchable(asked.settings);
  detail::select_timer(detail::registered(), asked.timer);
  const detail::plan cases =
      detail::select(detail::registered(),
                     detail::selection{.workloads = asked.workloads.empty() ? "." : asked.workloads,
                                       .memory = asked.memory,
                                       .axes = asked.axes,
                                       .search = true});
  if (const auto found = count_gpus(); found.count == 0) {
    throw input_error("tune needs a GPU: " + found.absence);
  }
  results run{detail::current_context()};
  run.context.devices = {describe_device(current_device())};
  run.context.timer = asked.timer;
  run.context.settings = asked.settings;
  run.context.settings.passes.clear();
  detail::results_in_memory store;
  detail::search_source source(cases, detail::search_source::problems_of(cases, {}),
                               {asked.timer, asked.settings}, store);
  detail::run_here(source, asked.settings, [](std::size_t) {}, [] {});
  for (auto& each : store.cases) run.cases.push_back(std::move(each.second));
  return run;
}

/// The winner of each problem that has one.
inline std::vector<case_result> winners(const results& run) {
  return report::winners_of(run).cases;
}

/// Writes the report of a run to standard output.
inline void print(const results& run) {
  static_cast<void>(std::fputs(report::render(report::run_report(run)).c_str(), stdout));
}

}  // namespace tare
