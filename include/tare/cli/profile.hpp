#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/cli/outputs.hpp>
#include <tare/io/results_file.hpp>
#include <tare/io/trace_json.hpp>
#include <tare/profile/pass.hpp>
#include <tare/profile/program.hpp>
#include <tare/report/profile_text.hpp>
#include <tare/support/number.hpp>
#include <tare/sweep/context.hpp>

namespace tare::cli {

/// `--tree` and `--launches`, for `run`. They share one pass.
inline void add_profile_options(CLI::App& command, run_request& request) {
  const auto asked = std::make_shared<profile_options>(profile_options{.tree = false});
  const auto add = [&](const char* flag, bool profile_options::* part, const char* help) {
    const auto choose = [asked, part, &request] {
      if (!asked->tree && !asked->launches) {
        request.settings.passes.emplace_back(
            [asked](const resident_case& subject, case_result& result) {
              const pass record = profile_pass(*asked);  // now that both flags are known
              record(subject, result);
            });
      }
      *asked.*part = true;
    };
    command.add_flag_callback(flag, choose, help)->group("Profile");
  };
  add("--tree", &profile_options::tree, "Show the call tree of one more run of each case");
  add("--launches", &profile_options::launches, "List the kernel launches of that run");
}

struct profile_request {
  std::vector<std::string> program;  ///< with its arguments
  std::string output;
  std::string json;
  std::string trace;
  std::string library;
  std::string fold = "0.1%";
  bool launches = false;
};

/// The profiled program as a case, so that `report` can show the profile again.
inline case_result profiled_case(const std::string& program, const detail::process_end& end,
                                 std::shared_ptr<const profile> recorded) {
  const bool succeeded = end.shell_status() == 0;
  return {.workload = program,
          .status = succeeded ? status::ok : status::failed,
          .reason = succeeded ? "" : "it ended with " + end.text(),
          .profile = std::move(recorded),
          .host = detail::host_name()};
}

/// Those that have a path. None may replace a file that the program's command names.
inline output_list wanted_outputs(std::vector<output> outputs,
                                  const std::vector<std::string>& program) {
  std::erase_if(outputs, [](const output& each) { return each.path.empty(); });
  output_list wanted(outputs);
  for (const auto& each : wanted.files) {
    for (const auto& word : program) io::require_apart(each.place.path(), word);
  }
  return wanted;
}

/// Returns the program's exit status. Its standard output is its own, so the tree goes to standard
/// error.
inline int profile_program(const profile_request& asked, const std::vector<std::string>& command) {
  const double fold = parse_percent(asked.fold);
  if (fold > 1) throw input_error("--fold takes a share from 0% to 100%");
  const std::string library = profiling::find_injection_library(asked.library);

  std::optional<profiling::collector> events;  // its clock starts when it is made
  const auto tree = [&](const results& run) {
    return report::profile_text(*run.cases.front().profile, fold);
  };
  const auto json = [&](results run) {
    run.context = detail::current_context();
    run.context.command = command;
    return io::results_text(run);
  };
  const auto trace = [&](const results&) {
    return io::trace_text(std::move(events->built().trace()));
  };
  const output_list outputs = wanted_outputs(
      {{asked.output, tree}, {asked.json, json}, {asked.trace, trace}}, asked.program);

  events.emplace(
      profiling::build_options{.launches = asked.launches, .timeline = !asked.trace.empty()});
  const detail::process_end end = profiling::run_injected(asked.program, library);
  const auto recorded = std::make_shared<profile>(events->finish(profiling::now()));
  auto& notes = recorded->notes;
  if (!events->built().used_cuda()) {
    notes.emplace_back("The program used no GPU, or could not load the injection library.");
  }
  if (end.shell_status() != 0) notes.push_back("The program ended with " + end.text() + ".");

  const results run{.cases = {profiled_case(asked.program[0], end, recorded)}};
  const bool saved = write_each(outputs.files, run);
  const bool lost = !write_each(outputs.streams, run) || !saved;
  if (asked.output.empty() || lost) io::write_all(STDERR_FILENO, "\n" + tree(run));
  if (end.signal != 0) profiling::die_of(end.signal);
  return end.shell_status() == 0 && lost ? exit_usage : end.shell_status();
}

inline void add_profile_command(CLI::App& app, invocation& call) {
  CLI::App& command = *app.add_subcommand("profile", "Show where any CUDA program spends its time");
  const auto asked = std::make_shared<profile_request>();
  const auto add_file = [&](const char* name, std::string& path, const char* help) {
    command.add_option(name, path, help)->type_name("FILE");
  };
  add_file("-o,--output", asked->output, "Write the tree here, not to standard error");
  add_file("--json", asked->json, "Write a results file, which holds the whole tree");
  add_file("--trace", asked->trace, "Write a timeline for Perfetto");
  command.add_flag("--launches", asked->launches, "List the kernel launches too");
  command.add_option("--fold", asked->fold, "Fold the nodes under this share (0.1%)")
      ->type_name("PERCENT");
  add_file("--library", asked->library, "libtare_inject.so, if not installed with this program");
  const CLI::Option* const program =
      command.add_option("PROGRAM", asked->program, "After --, with its arguments")->required();
  command.positionals_at_end();
  command.callback([asked, program, &command, &call] {
    // As they were typed: CLI11 reads `[a,b]` as two words.
    const auto words = std::ranges::count(command.parse_order(), program);
    asked->program.assign(call.arguments.end() - words, call.arguments.end());
    call.status = profile_program(*asked, call.arguments);
  });
}

}  // namespace tare::cli
