#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include <tare/cli/command.hpp>
#include <tare/registry/axis.hpp>
#include <tare/support/number.hpp>

namespace tare::cli {

/// An option whose value `apply` reads. Its errors get the option's name.
inline CLI::Option* add_parsed_option(CLI::App& command, const std::string& name,
                                      const std::string& kind, const std::string& help,
                                      const std::function<void(const std::string&)>& apply) {
  const auto named = [=](const std::string& typed) {
    try {
      apply(typed);
    } catch (const input_error& why) {
      throw input_error(name + ": " + why.what());
    }
  };
  return command.add_option_function<std::string>(name, named, help)->type_name(kind);
}

/// Whether `typed` is the first of two words. Anything else is refused.
inline bool is_first_of(const std::string& typed, const char* first, const char* second) {
  if (typed == first || typed == second) return typed == first;
  throw input_error("'" + typed + "' is not " + first + " or " + second);
}

inline cache_state parse_cache(const std::string& typed) {
  for (const auto state : {cache_state::cold, cache_state::warm, cache_state::dirty}) {
    if (typed == name_of(state)) return state;
  }
  throw input_error("'" + typed + "' is not cold, warm or dirty");
}

/// `0`, with or without a unit of time.
inline bool is_zero_time(const std::string& typed) {
  return typed == "0" || detail::with_unit(typed, detail::time_units) == 0;
}

inline void add_measure_options(CLI::App& command, settings& asked, std::string& timer) {
  CLI::App& group = *command.add_option_group("Measuring");
  group.add_option("-t,--timer", timer, "activity, event, graph or wall; by default tare chooses")
      ->type_name("TIMER");
  add_parsed_option(group, "--measure", "kernel|lifecycle", "Only one of the two",
                    [&](const std::string& typed) {
                      asked.kernel = is_first_of(typed, "kernel", "lifecycle");
                      asked.life_cycle = !asked.kernel;
                    });
  add_parsed_option(group, "--cache", "cold|warm|dirty",
                    "What L2 holds when a sample starts (cold)",
                    [&](const std::string& typed) { asked.cache = parse_cache(typed); });
  add_parsed_option(group, "--precision", "PERCENT", "Stop at this 95% interval (0.5%)",
                    [&](const std::string& typed) { asked.precision = parse_percent(typed); });
  add_parsed_option(group, "--budget", "TIME",
                    "For a case's samples, and again its life cycles (2s)",
                    [&](const std::string& typed) { asked.budget = parse_seconds(typed); });
  add_parsed_option(group, "--iterations", "N", "Runs of the body in a life cycle (1)",
                    [&](const std::string& typed) {
                      auto count = detail::axis_of_type<int>("it");
                      count.lowest = 1;
                      const axis_value value = count.checked(parse_number(typed), typed);
                      asked.iterations = detail::from_axis_value<std::size_t>(value);
                    });
  CLI::Option* const sustain =
      add_parsed_option(group, "--sustain", "TIME|0",
                        "Also time runs back to back for so long (1s at the power limit)",
                        [&](const std::string& typed) {
                          asked.sustain = is_zero_time(typed) ? 0 : parse_seconds(typed);
                        });
  group.add_flag("--once", asked.once, "One checked run of each case and no time, for a profiler")
      ->excludes(sustain);
}

}  // namespace tare::cli
