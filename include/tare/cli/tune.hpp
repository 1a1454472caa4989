#pragma once

#include <memory>

#include <tare/cli/run.hpp>

namespace tare::cli {

inline void add_tune_command(CLI::App& app, invocation& call) {
  CLI::App& command = *app.add_subcommand("tune", "Find the fastest values of the tuning axes");
  const auto asked = std::make_shared<run_options>();
  asked->selection.search = true;
  asked->cpu_fallback = false;
  add_sweep(command, call, asked, [asked] {
    settings& used = asked->request.settings;
    detail::require_searchable(used);
    used.life_cycle = false;
    asked->pass_options.emplace_back("tune");  // so that no other run is resumed or merged with it
  });
  CLI::App& outputs = *command.get_option_group("Output");
  add_export_option(outputs, asked->request, "winners-csv", "Also write the winners as CSV");
  add_export_option(outputs, asked->request, "winners-cpp", "Also write them as a C++ table");
}

}  // namespace tare::cli
