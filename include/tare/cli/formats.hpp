#pragma once

// The forms in which a run can be written, and the options of `run` that ask for them.

#include <string>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/io/gbench.hpp>
#include <tare/io/html_report.hpp>
#include <tare/io/results_file.hpp>
#include <tare/registry/selection.hpp>
#include <tare/report/breakdown.hpp>
#include <tare/report/console.hpp>
#include <tare/report/csv.hpp>
#include <tare/report/kernel_csv.hpp>
#include <tare/report/markdown.hpp>

namespace tare::cli {

struct format {
  std::string name;
  std::string (*content)(const results&);
};

inline std::vector<format> formats() {
  return {
      {"table", report::console},
      {"csv", report::csv},
      {"kernel-csv", report::kernel_csv},
      {"markdown", [](const results& run) { return report::markdown(report::full_report(run)); }},
      {"html", io::html_report},
      {"breakdown", report::breakdown},
      {"gbench", io::gbench},
      {"gbench-summary", io::gbench_summary},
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
  for (const std::string name : {"csv", "html"}) {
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
