#pragma once

// NVBench's options that cannot apply. They are accepted with a line on what tare does instead, or
// refused if they would change the card.

#include <tare/nvbench/scoped_options.hpp>

#include <string>
#include <vector>

namespace tare::front {

class idle_options {
 public:
  explicit idle_options(CLI::App& command) {
    const auto add = [&](const char* instead, const std::vector<const char*>& with_value,
                         const std::vector<const char*>& flags = {}) {
      group& added = groups_.emplace_back(group{instead, {}});
      for (const char* name : with_value) {
        added.options.push_back(command.add_option(name)->type_name("VALUE")->expected(1));
      }
      for (const char* name : flags) added.options.push_back(command.add_flag(name));
      for (CLI::Option* option : added.options) option->take_all()->group("");
    };
    add("tare samples until the median's 95% interval is within --precision, or --budget is spent",
        {"--stopping-criterion", "--min-time", "--max-noise", "--max-angle", "--min-r2"});
    add("tare waits for a throttled card's clock to return, and reports the clock of the samples",
        {"--throttle-threshold", "--throttle-recovery-delay"});
    add("tare has no batch pass; --sustain times runs back to back", {"--batch-target-time"},
        {"--no-batch"});
    add("tare opens its gate by itself for a body that waits", {}, {"--disable-blocking-kernel"});
    add("tare's tables have no colour", {}, {"--color"});

    for (const std::string names : {"--lock-gpu-clocks,--lgc", "--persistence-mode,--pm"}) {
      const auto refuse = [names](const std::string& /*value*/) {
        throw input_error(names.substr(0, names.find(',')) +
                          " is refused: tare changes no setting of the card; nvidia-smi can");
      };
      command.add_option_function<std::string>(names, refuse)
          ->type_name("VALUE")
          ->take_last()
          ->group("");
    }
  }

  /// One line for each kind that the parsed command line has.
  [[nodiscard]] std::vector<std::string> notices() const {
    std::vector<std::string> lines;
    for (const group& each : groups_) {
      std::vector<std::string> given;
      for (const CLI::Option* option : each.options) {
        if (option->count() > 0) given.push_back("--" + option->get_lnames().front());
      }
      if (given.empty()) continue;
      lines.push_back(text::join(given) + (given.size() == 1 ? " has" : " have") +
                      " no effect: " + each.instead);
    }
    return lines;
  }

 private:
  struct group {
    const char* instead;
    std::vector<CLI::Option*> options;
  };

  std::vector<group> groups_;
};

}  // namespace tare::front
