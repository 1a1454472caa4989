#pragma once

#include <string>

#include <tare/cli/measure_options.hpp>
#include <tare/measure/counter_pass.hpp>
#include <tare/measure/explain_pass.hpp>
#include <tare/report/kernel_csv.hpp>

namespace tare::cli {

/// A worker prints nothing when it lacks counters: the report gives the cause, once.
inline void add_counter_options(CLI::App& command, run_request& request) {
  CLI::App& group = *command.add_option_group("Hardware counters");
  CLI::Option* const counters = add_parsed_option(
      group, "--counters", "LIST", "Counter names, or the sets cache, memory and compute",
      [&request](const std::string& list) {
        const detail::counter_pass count(list);
        request.checks.emplace_back([count] { count.require_known(); });
        request.settings.passes.emplace_back(count);
      });
  add_parsed_option(group, "--kernel-csv", "FILE", "Also write the counters of each kernel",
                    [&request](const std::string& path) {
                      request.outputs.push_back({path, report::kernel_csv});
                    })
      ->needs(counters);
  group.add_flag_callback(
      "--explain", [&request] { request.settings.passes.emplace_back(detail::explain_pass()); },
      "Say what bounds each case's kernel, and what to change");
}

}  // namespace tare::cli
