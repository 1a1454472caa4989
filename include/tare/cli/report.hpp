#pragma once

#include <memory>
#include <string>

#include <tare/cli/formats.hpp>
#include <tare/io/destination.hpp>
#include <tare/io/gpu_times.hpp>

namespace tare::cli {

inline void add_output_option(CLI::App& command, std::string& path) {
  command.add_option("-o,--output", path, "In place of standard output")->type_name("FILE");
}

inline void add_report_command(CLI::App& app) {
  struct options {
    std::string file;
    std::string format = "table";
    std::string output{io::standard_output};
  };
  CLI::App& command = *app.add_subcommand("report", "Make a report from a results file");
  const auto asked = std::make_shared<options>();
  command.add_option("FILE", asked->file, "A results file, as --json writes")->required();
  add_format_option(command, asked->format);
  add_output_option(command, asked->output);
  command.callback([asked] {
    const format chosen = format_named(asked->format);
    io::require_apart(asked->output, asked->file);
    const io::destination output(asked->output);
    const results run = io::read_results(asked->file);
    io::require_may_replace(asked->output, run);
    output.write(chosen.content(run));
  });
}

}  // namespace tare::cli
