#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include <tare/cli/measure_options.hpp>
#include <tare/registry/axis_text.hpp>
#include <tare/support/nvidia_tool.hpp>
#include <tare/sweep/worker_handle.hpp>

namespace tare::cli {

struct sweep_options {
  static constexpr double usual_timeout = 60;

  detail::device_choice devices;
  std::optional<double> timeout;
  bool in_process = false;
  bool resume = false;
  const char* timeout_option = "--timeout";  ///< NVBench has another use for that name

  [[nodiscard]] detail::time_limit time_limit() const {
    return {timeout.value_or(usual_timeout), timeout_option};
  }

  /// Under NVIDIA's tools there are workers only for the options that need them. Not all
  /// their versions follow a child, and a sound case can then take longer than any time limit.
  [[nodiscard]] bool use_workers() const {
    const bool several = devices.all || devices.listed.size() > 1;
    if (in_process && (timeout || several)) {
      throw input_error(timeout ? std::string("--in-process cannot keep a ") + timeout_option
                                : "--in-process cannot use several --devices");
    }
    const bool under_tool = detail::attached_tool() != detail::nvidia_tool::none;
    return timeout || several || !(in_process || under_tool);
  }
};

inline detail::device_choice parse_devices(const std::string& typed) {
  if (typed == "all") return {.all = true};
  constexpr int most_gpus = 256;  // each starts a process before any is known to exist
  auto numbers = detail::axis_of_type<int>("a GPU's number");
  numbers.lowest = 0;
  numbers.highest = most_gpus - 1;
  detail::device_choice chosen;
  for (const auto& value : detail::parse_values(numbers, typed)) {
    const auto device = detail::from_axis_value<int>(value);
    if (std::ranges::count(chosen.listed, device) == 0) chosen.listed.push_back(device);
  }
  return chosen;
}

inline void add_sweep_options(CLI::App& command, sweep_options& asked) {
  CLI::App& group = *command.add_option_group("Sweeping");
  add_parsed_option(group, "--devices", "LIST|all", "The GPUs to use, each with a worker (0)",
                    [&](const std::string& typed) { asked.devices = parse_devices(typed); });
  add_parsed_option(group, asked.timeout_option, "TIME",
                    "Fail a case that makes no progress for this (60s)",
                    [&](const std::string& typed) { asked.timeout = parse_seconds(typed); });
  group.add_flag("--resume", asked.resume, "Go on with an unfinished run, from its journal");
  group.add_flag("--in-process", asked.in_process, "Start no worker: for debuggers");
}

}  // namespace tare::cli
