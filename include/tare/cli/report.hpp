#pragma once

#include <memory>
#include <string>

#include <tare/cli/formats.hpp>
#include <tare/cli/report_options.hpp>
#include <tare/io/destination.hpp>
#include <tare/io/gpu_times.hpp>
#include <tare/io/saved_results.hpp>

namespace tare::cli {

inline void add_output_option(CLI::App& command, std::string& path) {
  command.add_option("-o,--output", path, "In place of standard output")->type_name("FILE");
}

inline void add_report_command(CLI::App& app) {
  struct options {
    std::string file;
    std::string format = "table";
    std::string output{io::standard_output};
    report_request shown;
  };
  CLI::App& command = *app.add_subcommand("report", "Make a report from a results file");
  const auto asked = std::make_shared<options>();
  command.add_option("FILE", asked->file, "A results file, as --json writes")->required();
  add_format_option(command, asked->format);
  add_output_option(command, asked->output);
  add_report_options(command, asked->shown);
  command.callback([asked] {
    const std::string form = format_named(asked->format).name;
    io::require_apart(asked->output, asked->file);
    const io::destination output(asked->output);
    const results run = io::read_results(asked->file);
    io::require_may_replace(asked->output, run);
    if (form != "json") io::require_no_results(asked->output);
    choose_baseline(asked->shown, {run.cases.size(), [&](std::size_t index) {
                                     const case_result& each = run.cases[index];
                                     return case_result{each.workload, each.memory, "", each.axes};
                                   }});
    output.write(format_named(form, asked->shown.options).content(run));
  });
}

}  // namespace tare::cli
