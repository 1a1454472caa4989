#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/command.hpp>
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

/// A results file of one case, so that `report` can show the profile again.
inline results profile_results(const std::vector<std::string>& command, const std::string& program,
                               const detail::process_end& end,
                               std::shared_ptr<const profile> recorded) {
  results run{.context = detail::current_context()};
  run.context.command = command;
  const bool succeeded = end.shell_status() == 0;
  run.cases.push_back({.workload = program,
                       .status = succeeded ? status::ok : status::failed,
                       .reason = succeeded ? "" : "it ended with " + end.text(),
                       .profile = std::move(recorded),
                       .host = run.context.host});
  return run;
}

/// Refuses outputs that could not be written, or that would replace each other or a file that the
/// command names.
inline void require_outputs(const profile_request& asked) {
  std::vector<std::filesystem::path> files;
  for (const auto* path : {&asked.output, &asked.json, &asked.trace}) {
    if (path->empty()) continue;
    io::require_writable(*path);
    if (io::detail::is_special(*path)) continue;
    for (const auto& word : asked.program) io::require_apart(*path, word);
    const auto file = io::detail::resolved(*path);
    if (std::ranges::count(files, file) > 0) {
      throw input_error("two outputs name '" + *path + "'");
    }
    files.push_back(file);
  }
}

/// Returns the program's exit status. Its standard output is its own, so the tree goes to standard
/// error.
inline int profile_program(const profile_request& asked, const std::vector<std::string>& command) {
  const double fold = parse_percent(asked.fold);
  if (fold > 1) throw input_error("--fold takes a share from 0% to 100%");
  require_outputs(asked);
  const std::string library = profiling::find_injection_library(asked.library);

  profiling::collector events({.launches = asked.launches, .timeline = !asked.trace.empty()});
  const detail::process_end end = profiling::run_injected(asked.program, library);
  const auto recorded = std::make_shared<profile>(events.finish(profiling::now()));
  auto& notes = recorded->notes;
  if (!events.built().used_cuda()) {
    notes.emplace_back("The program used no GPU, or could not load the injection library.");
  }
  if (end.shell_status() != 0) notes.push_back("The program ended with " + end.text() + ".");

  // One output that cannot be written does not cost the others.
  bool lost = false;
  const auto write = [&](const std::string& path, const std::string& content) {
    try {
      io::write_file(path, content);
    } catch (const input_error& why) {
      say(why.what());
      lost = true;
    }
  };
  const std::string text = report::profile_text(*recorded, fold);
  if (!asked.output.empty()) write(asked.output, text);
  if (!asked.json.empty()) {
    write(asked.json, io::results_text(profile_results(command, asked.program[0], end, recorded)));
  }
  if (asked.output.empty() || lost) io::write_all(STDERR_FILENO, "\n" + text);
  if (!asked.trace.empty()) write(asked.trace, io::trace_text(std::move(events.built().trace())));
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
