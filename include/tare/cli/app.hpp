#pragma once

#include <csignal>
#include <exception>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/cli/compare.hpp>
#include <tare/cli/list.hpp>
#include <tare/cli/merge.hpp>
#include <tare/cli/profile.hpp>
#include <tare/cli/report.hpp>
#include <tare/cli/run.hpp>
#include <tare/cli/tune.hpp>
#include <tare/cli/values.hpp>
#include <tare/support/signal_guard.hpp>
#include <tare/version.hpp>

namespace tare::cli {

/// Runs the subcommand that `arguments` name after the program's name, or `run` if they name none.
inline void dispatch(CLI::App& app, const std::vector<std::string>& arguments) {
  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  const std::string first = words.empty() ? "-" : words.front();
  if (first.starts_with('-') && first != "-h" && first != "--help" && first != "--version") {
    words.insert(words.begin(), "run");
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->check_name(words.front())) require_values(*command, std::span(words).subspan(1));
  }
  app.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes the last first
}

/// Returns the exit status of `command`. What it throws becomes one line and a status.
inline int exit_status_of(const std::function<int()>& command) {
  // A write past `ulimit -f` then fails like any other. Were the signal ignored instead, a profiled
  // program would inherit that.
  const detail::signal_guard size_limit({SIGXFSZ}, [](int, siginfo_t*, void*) {});
  try {
    return command();
  } catch (const CLI::Error& why) {
    say(why.what() + std::string(" (see --help)"));
    return exit_usage;
  } catch (const input_error& why) {
    say(why.what());
    return exit_usage;
  } catch (const std::exception& why) {
    say(why.what());
    return exit_failed;
  }
}

/// The whole command line. `arguments` starts with the program's name. Returns the exit status.
inline int main(std::vector<std::string> arguments) {
  invocation call{std::move(arguments)};
  return exit_status_of([&] {
    CLI::App app("Benchmarks CUDA workloads under memory policies, and checks every answer.",
                 call.arguments.front());
    app.set_version_flag("--version", std::string("tare ") + version);
    app.require_subcommand(0, 1);
    app.footer("Options before any subcommand are those of run: see run --help.");
    add_run_command(app, call);
    add_tune_command(app, call);
    add_list_command(app);
    add_report_command(app);
    add_compare_command(app, call);
    add_merge_command(app, call);
    add_profile_command(app, call);
    try {
      dispatch(app, call.arguments);
    } catch (const CLI::Success& request) {
      return app.exit(request);
    }
    return call.status;
  });
}

}  // namespace tare::cli
