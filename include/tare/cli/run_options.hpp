#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include <tare/cli/counter_options.hpp>
#include <tare/cli/formats.hpp>
#include <tare/cli/measure_options.hpp>
#include <tare/cli/profile.hpp>
#include <tare/cli/report_options.hpp>
#include <tare/cli/selection_options.hpp>
#include <tare/cli/sweep_options.hpp>

namespace tare::cli {

struct run_options {
  detail::selection selection;
  shard_choice shard;
  sweep_options sweep;
  run_request request;
  std::string timer;
  std::string format = "table";
  std::string json;
  std::string study;  ///< the one that runs, named or not
  bool budget_given = false;
  /// The options that add passes, as typed. A pass is a function, which no file can hold.
  std::vector<std::string> pass_options;
  bool cpu_fallback = true;  ///< with no GPU, the CPU references may be timed in its place
  bool nvbench = false;      ///< the cases are an NVBench suite's
  std::string nvbench_json;  ///< an output in NVBench's format

  /// The file that holds the finished cases once the journal has gone; empty if there is none.
  [[nodiscard]] const std::string& results_file() const {
    return json.empty() ? nvbench_json : json;
  }
};

/// A command's options, with those of its groups.
inline std::vector<const CLI::Option*> all_options(const CLI::App& command) {
  std::vector<const CLI::Option*> options = command.get_options();
  for (const CLI::App* group : command.get_subcommands({})) {
    for (const CLI::Option* option : all_options(*group)) options.push_back(option);
  }
  return options;
}

/// Returns what completes `asked`, to be called once the command line has been parsed.
inline std::function<void()> add_run_options(CLI::App& command, run_options& asked) {
  add_selection_options(command, asked.selection, asked.shard);
  add_measure_options(command, asked.request.settings, asked.timer);

  const auto others = all_options(command);
  add_counter_options(command, asked.request);
  add_profile_options(command, asked.request);
  auto passes = all_options(command);
  // Where a pass's figures are written makes no difference to them.
  std::erase_if(passes, [&](const CLI::Option* each) {
    return std::ranges::count(others, each) > 0 || each->get_type_name() == "FILE";
  });

  add_sweep_options(command, asked.sweep);
  CLI::App& outputs = *command.add_option_group("Output");
  add_format_option(outputs, asked.format);
  outputs.add_option("--json", asked.json, "Write the results file")->type_name("FILE");
  add_export_options(outputs, asked.request);
  add_report_options(outputs, asked.request.shown);

  return [&command, &asked, passes] {
    asked.budget_given = command.count("--budget") > 0;
    if (const auto* chosen = detail::select_study(detail::registered(), asked.selection)) {
      settings& used = asked.request.settings;
      asked.study = chosen->name;
      if (!asked.budget_given) used.budget = chosen->budget.value_or(used.budget);
      if (command.count("--precision") == 0)
        used.precision = chosen->precision.value_or(used.precision);
    }
    if (!asked.request.shown.baseline.empty()) {
      const detail::plan cases = detail::select(detail::registered(), asked.selection);
      choose_baseline(asked.request.shown,
                      {cases.size(), [&](std::size_t index) { return cases.named(index); }});
    }
    for (const CLI::Option* option : passes) {
      if (option->count() == 0) continue;
      const bool flag = option->get_expected_max() == 0;
      asked.pass_options.push_back(option->get_name() +
                                   (flag ? "" : " " + text::join(option->results(), ",")));
    }
  };
}

}  // namespace tare::cli
