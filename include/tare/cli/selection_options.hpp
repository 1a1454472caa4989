#pragma once

#include <string>

#include <tare/cli/command.hpp>
#include <tare/cli/measure_options.hpp>
#include <tare/registry/selection.hpp>
#include <tare/sweep/shard.hpp>

namespace tare::cli {

inline void add_selection_options(CLI::App& command, detail::selection& asked,
                                  shard_choice& shard) {
  const auto& known = detail::registered();
  CLI::App& group = *command.add_option_group("Selection");
  group.add_option("--study", asked.study, "A named selection: " + detail::names_of(known.studies))
      ->type_name("NAME");
  group.add_option("-w,--workload", asked.workloads, "Among: " + detail::names_of(known.entries))
      ->type_name("REGEX")
      ->join('|');
  group
      .add_option("-m,--memory", asked.memory,
                  "Memory policies: " + detail::names_of(detail::choose_memories(all_policies{})))
      ->type_name("LIST")
      ->multi_option_policy(CLI::MultiOptionPolicy::Join)
      ->delimiter(',');
  group.add_option("--size", asked.size, text::join({size_classes.begin(), size_classes.end()}))
      ->type_name("CLASS");
  group.add_option("-a,--axis", asked.axes, "Values of an axis: n=1e6, n=1,2,4 or n=32:1Ki:*2")
      ->type_name("NAME=VALUES")
      ->allow_extra_args(false);
  add_parsed_option(group, "--shard", "I/N", "Only part I, from 0, of N parts of the selection",
                    [&](const std::string& typed) { shard = detail::parse_shard(typed); });
}

}  // namespace tare::cli
