#pragma once

// The forms in which a run can be written, and the options of `run` that ask for them.

#include <functional>
#include <string>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/io/gbench.hpp>
#include <tare/io/html_report.hpp>
#include <tare/io/results_file.hpp>
#include <tare/registry/selection.hpp>
#include <tare/report/breakdown.hpp>
#include <tare/report/csv.hpp>
#include <tare/report/kernel_csv.hpp>
#include <tare/report/markdown.hpp>
#include <tare/report/run_report.hpp>
#include <tare/report/winners_code.hpp>

namespace tare::cli {

struct format {
  std::string name;
  std::function<std::string(const results&)> content;
};

/// `asked`, with the report of the run's study if this program has one.
inline report::options for_study(report::options asked, const results& run) {
  for (const study& known : detail::registered().studies) {
    if (known.name == run.context.study) asked.study = known.report;
  }
  return asked;
}

inline std::vector<format> formats(const report::options& asked = {}) {
  const auto document = [=](const results& run) {
    return report::run_report(run, for_study(asked, run));
  };
  return {{"table", [=](const results& run) { return render(document(run), asked.verbose); }},
          {"csv", [=](const results& run) { return report::csv(run, asked); }},
          {"kernel-csv", report::kernel_csv},
          {"markdown", [=](const results& run) { return markdown(document(run), asked.verbose); }},
          {"html", [=](const results& run) { return io::html_report(run, for_study(asked, run)); }},
          {"breakdown", report::breakdown},
          {"winners-csv", [](const results& run) { return report::csv(report::winners_of(run)); }},
          {"winners-cpp", report::winners_code},
          {"gbench", io::gbench},
          {"gbench-summary", io::gbench_summary},
          {"json", io::results_text}};
}

inline format format_named(const std::string& name, const report::options& asked = {}) {
  return detail::find_named(formats(asked), name, "format");
}

inline CLI::Option* add_format_option(CLI::App& command, std::string& name) {
  return command.add_option("--format", name, detail::names_of(formats()))->type_name("FORMAT");
}

/// `--NAME FILE`, which writes the format of that name.
inline void add_export_option(CLI::App& command, run_request& request, const std::string& name,
                              const std::string& help) {
  const auto add = [&request, name](const std::string& path) {
    // The options that shape it may follow this one.
    request.outputs.push_back({path, [&request, name](const results& run) {
                                 return format_named(name, request.shown.options).content(run);
                               }});
  };
  command.add_option_function<std::string>("--" + name, add, help)->type_name("FILE");
}

/// `--csv F` and its like. `--json` belongs to the sweep, which keeps its journal beside that file.
inline void add_export_options(CLI::App& command, run_request& request) {
  for (const std::string name : {"csv", "html"}) {
    add_export_option(command, request, name, "Also write the results as " + name);
  }
}

}  // namespace tare::cli
