#pragma once

// Puts the chosen benchmarks in tare's registry, from which a sweep takes its cases.

#include <tare/nvbench/state_case.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace tare::front {

/// The cases of one benchmark on one GPU. They follow one another in the sweep.
struct case_run {
  const chosen_benchmark* benchmark = nullptr;
  std::optional<int> device;  ///< empty for the current one, or for none
  std::size_t first = 0;      ///< the index of its first case
  std::size_t count = 0;
};

inline std::vector<case_run> case_runs(const std::vector<chosen_benchmark>& chosen) {
  std::vector<case_run> runs;
  double total = 0;
  for (const chosen_benchmark& each : chosen) {
    std::vector<std::optional<int>> devices(each.devices.begin(), each.devices.end());
    if (devices.empty() || each.options.cpu_only) devices = {std::nullopt};
    for (const auto device : devices) {
      const double first = std::exchange(total, total + each.count());
      detail::require_few_cases(total);
      runs.push_back({&each, device, static_cast<std::size_t>(first),
                      static_cast<std::size_t>(total - first)});
    }
  }
  return runs;
}

/// A registration whose axes are all zipped, so that its points are the cases in NVBench's order.
inline detail::entry entry_of(const case_run& run, const detail::service_kernels& kernels) {
  const chosen_benchmark& chosen = *run.benchmark;
  detail::entry made{.name = chosen.source->name,
                     .memories = {detail::memory_choice{.on_host = chosen.options.cpu_only}},
                     .code = {.kernels = &kernels}};
  for (const suite_axis& axis : chosen.axes) made.axes.push_back({.name = axis.name, .zip = "all"});
  for (std::size_t number = 0; number < run.count; ++number) {
    suite_state state = chosen.state(number);
    for (std::size_t at = 0; at < made.axes.size(); ++at) {
      made.axes[at].values.push_back(std::move(state.values[at].value));
    }
  }
  if (run.device && chosen.devices.size() > 1) {
    made.axes.insert(made.axes.begin(), {.name = io::nvbench_format::device_axis,
                                         .values = {std::int64_t{*run.device}}});
  }
  made.measure = [&chosen, &kernels](std::size_t point, detail::device_hold& shared,
                                     const detail::case_request& request, case_result named) {
    return measure_state(chosen, point, kernels, shared, request, std::move(named));
  };
  return made;
}

/// Makes the runs all that the registry holds. Their benchmarks must outlive the sweep. With
/// `several_gpus`, each case is kept for the worker of its own.
inline void enrol(const std::vector<case_run>& runs, const detail::service_kernels& kernels,
                  bool several_gpus) {
  auto& entries = detail::registered().entries;
  entries.clear();
  for (const case_run& run : runs) {
    if (run.count == 0) continue;
    entries.push_back(entry_of(run, kernels));
    if (several_gpus) entries.back().device = run.device;
  }
  if (entries.empty()) {
    throw input_error(runs.empty() ? "this program has no benchmark"
                                   : "the selection has no case: an axis has no values");
  }
}

}  // namespace tare::front
