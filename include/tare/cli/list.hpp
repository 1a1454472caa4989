#pragma once

#include <memory>
#include <string>

#include <tare/cli/selection_options.hpp>
#include <tare/io/file.hpp>

namespace tare::cli {

inline void add_list_command(CLI::App& app) {
  struct options {
    detail::selection selection;
    shard_choice shard;
  };
  CLI::App& command = *app.add_subcommand("list", "Print one line for each case, and run nothing");
  const auto asked = std::make_shared<options>();
  add_selection_options(command, asked->selection, asked->shard);
  command.callback([asked] {
    constexpr std::size_t chunk = std::size_t{1} << 16U;
    const detail::plan cases = detail::select(detail::registered(), asked->selection);
    std::string lines;
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (detail::holds(asked->shard, cases.comparison(index))) {
        lines += report::printable(case_name(cases.named(index))) + "\n";
      }
      if (lines.size() < chunk && index + 1 < cases.size()) continue;
      io::write_file(std::string(io::standard_output), lines);
      lines.clear();
    }
  });
}

}  // namespace tare::cli
