#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/io/destination.hpp>
#include <tare/io/gpu_times.hpp>
#include <tare/io/results_file.hpp>
#include <tare/io/saved_results.hpp>
#include <tare/sweep/journal.hpp>
#include <tare/sweep/merge.hpp>

namespace tare::cli {

inline int merge(const std::vector<std::string>& files, const std::string& output) {
  const io::destination place(output);
  std::vector<detail::named_results> parts;
  for (const auto& file : files) {
    io::require_apart(output, file);
    if (!file.ends_with(io::journal_suffix)) {
      parts.push_back({file, io::read_results(file)});
    } else if (auto run = detail::read_journal(file)) {
      parts.push_back({file, std::move(*run)});
    }
  }
  if (parts.empty()) throw input_error("there is nothing to merge: the journals are empty");
  const detail::merged_results merged = detail::merge(std::move(parts));
  io::require_may_replace(output, merged.run);
  io::require_no_shard(output);
  for (const auto& warning : merged.warnings) say(warning);
  for (const auto& fault : merged.faults) say(fault);
  place.write(io::results_text(merged.run));
  return merged.faults.empty() ? exit_ok : exit_failed;
}

inline void add_merge_command(CLI::App& app, invocation& call) {
  struct options {
    std::vector<std::string> files;
    std::string output;
  };
  CLI::App& command = *app.add_subcommand("merge", "Join the results files of shards");
  const auto asked = std::make_shared<options>();
  command.add_option("FILE", asked->files, "Results files, or journals")->required();
  command.add_option("-o,--output", asked->output, "The joined results file")
      ->type_name("FILE")
      ->required();
  command.callback([asked, &call] { call.status = merge(asked->files, asked->output); });
}

}  // namespace tare::cli
