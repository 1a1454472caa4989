#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include <tare/cli/counter_options.hpp>
#include <tare/cli/formats.hpp>
#include <tare/cli/measure_options.hpp>
#include <tare/cli/profile.hpp>
#include <tare/cli/progress.hpp>
#include <tare/cli/selection_options.hpp>
#include <tare/sweep/case_runner.hpp>
#include <tare/sweep/context.hpp>

namespace tare::cli {

struct run_options {
  detail::selection selection;
  run_request request;
  std::string timer;
  std::string format = "table";
  std::string json;
  bool budget_given = false;
};

/// With no GPU and no policy named, the same workloads run on the CPU, at a size that takes
/// seconds.
inline void fall_back_to_host(run_options& asked, const std::string& absence) {
  constexpr double short_budget = 0.2;
  asked.selection.memory = host::name;
  asked.selection.default_size = "small";
  if (!asked.budget_given) asked.request.settings.budget = short_budget;
  say(absence + "; timing the CPU references under the host policy");
}

inline int run(run_options asked, const std::vector<std::string>& command) {
  const auto& known = detail::registered();
  auto& outputs = asked.request.outputs;
  const detail::timer_request timer = detail::select_timer(known, asked.timer);
  detail::plan cases = detail::select(known, asked.selection);
  if (!asked.json.empty()) outputs.insert(outputs.begin(), {asked.json, io::results_text});
  if (std::ranges::find(outputs, io::standard_output, &output::path) == outputs.end()) {
    outputs.push_back({std::string(io::standard_output), format_named(asked.format).content});
  }
  for (const auto& each : outputs) io::require_writable(each.path);
  for (const auto& check : asked.request.checks) check();

  results run{.context = detail::current_context()};
  if (const gpu_census gpus = count_gpus(); gpus.count > 0) {
    run.context.devices = {describe_device(current_device())};
  } else if (asked.selection.memory.empty()) {
    fall_back_to_host(asked, gpus.absence);
    cases = detail::select(known, asked.selection);
  }
  run.context.command = command;
  run.context.timer = asked.timer;
  run.context.settings = asked.request.settings;
  if (const study* chosen = detail::select_study(known, asked.selection)) {
    run.context.study = chosen->name;
  }
  {
    detail::case_runner runner(cases, timer, asked.request.settings);
    const progress_bar bar(cases.size());
    for (std::size_t index = 0; index < cases.size(); ++index) {
      bar.show(index, case_name(cases.named(index)));
      run.cases.push_back(runner.run(index, [](std::string_view) {}));
    }
  }
  for (const auto& each : outputs) io::write_file(each.path, each.content(run));
  const bool failed = std::ranges::count(run.cases, status::failed, &case_result::status) > 0;
  return failed ? exit_failed : exit_ok;
}

inline void add_run_command(CLI::App& app, invocation& call) {
  CLI::App& command = *app.add_subcommand("run", "Measure the selected cases (the default)");
  const auto asked = std::make_shared<run_options>();
  add_selection_options(command, asked->selection);
  add_measure_options(command, asked->request.settings, asked->timer);
  add_counter_options(command, asked->request);
  add_profile_options(command, asked->request);
  CLI::App& outputs = *command.add_option_group("Output");
  add_format_option(outputs, asked->format);
  outputs.add_option("--json", asked->json, "Write the results file")->type_name("FILE");
  add_export_options(outputs, asked->request);
  command.callback([asked, &command, &call] {
    asked->budget_given = command.count("--budget") > 0;
    call.status = run(*asked, call.arguments);
  });
}

}  // namespace tare::cli
