#pragma once

// What the subcommands share.

#include <CLI/CLI.hpp>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include <tare/report/options.hpp>
#include <tare/report/table.hpp>
#include <tare/result/results.hpp>

namespace tare::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed = 1;  ///< a failed case or a regression
inline constexpr int exit_usage = 2;   ///< bad usage or input

/// One call of the program. A subcommand does its work in its CLI11 callback and sets `status`.
struct invocation {
  std::vector<std::string> arguments;  ///< as given, the program's name first
  int status = exit_ok;
};

/// One line on standard error.
inline void say(const std::string& message) {
  static_cast<void>(std::fputs(("tare: " + report::printable(message) + "\n").c_str(), stderr));
}

/// A file to write when a run ends.
struct output {
  std::string path;
  std::function<std::string(const results&)> content;
};

/// How a run is to be reported.
struct report_request {
  std::vector<std::string> baseline;  ///< as typed
  report::options options;
};

/// What the options of `run` add to, each group of options in its own header.
struct run_request {
  tare::settings settings;
  std::vector<output> outputs;
  report_request shown;
  /// Checks that need every option, or a GPU. They run before the first case, and may throw
  /// `input_error`.
  std::vector<std::function<void()>> checks;
};

}  // namespace tare::cli
