#pragma once

// The forms in which a run can be written, and the options of `run` that ask for them.

#include <array>
#include <string>

#include <tare/cli/command.hpp>
#include <tare/io/results_file.hpp>
#include <tare/registry/selection.hpp>
#include <tare/report/breakdown.hpp>
#include <tare/report/console.hpp>
#include <tare/report/csv.hpp>

namespace tare::cli {

struct format {
  std::string name;
  std::string (*content)(const results&);
};

inline std::vector<format> formats() {
  return {{"table", report::console},
          {"csv", report::csv},
          {"breakdown", report::breakdown},
          {"json", io::results_text}};
}

inline format format_named(const std::string& name) {
  return detail::find_named(formats(), name, "format");
}

inline CLI::Option* add_format_option(CLI::App& command, std::string& name) {
  return command.add_option("--format", name, detail::names_of(formats()))->type_name("FORMAT");
}

/// `--csv F` and its like. `--json` belongs to the sweep, which keeps its journal beside that file.
inline void add_export_options(CLI::App& command, run_request& request) {
  for (const std::string name : {"csv"}) {
    command
        .add_option_function<std::string>(
            "--" + name,
            [&request, name](const std::string& path) {
              request.outputs.push_back({path, format_named(name).content});
            },
            "Also write the results as " + name)
        ->type_name("FILE");
  }
}

}  // namespace tare::cli
