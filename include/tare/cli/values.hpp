#pragma once

// CLI11 takes any word for an option's value. With an unset shell variable, that is an empty word
// or the next option.

#include <CLI/CLI.hpp>
#include <cstddef>
#include <span>
#include <string>

#include <tare/support/error.hpp>

namespace tare::cli {

/// Refuses an option among `words`, the arguments of `command`, whose value is empty or is another
/// option. `--name=VALUE` gives a value that looks like one.
inline void require_values(const CLI::App& command, std::span<const std::string> words) {
  const auto is_option = [&](const std::string& word) {
    return word.starts_with("--") ||
           (word.starts_with('-') && command.get_option_no_throw(word.substr(0, 2)) != nullptr);
  };
  for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    const std::string& word = words[at];
    if (!is_option(word)) {
      if (command.get_positionals_at_end()) return;  // the rest are another program's
      continue;
    }
    const std::string name = word.substr(0, word.find('='));
    const CLI::Option* const option = command.get_option_no_throw(name);
    if (option == nullptr || option->get_expected_max() == 0 || word.size() > name.size() + 1) {
      continue;
    }
    const std::string needs = name + " needs a value (" + option->get_type_name() + "), but ";
    if (word != name) throw input_error(needs + "nothing follows the =");
    if (++at == words.size()) throw input_error(needs + "nothing follows it");
    if (words[at].empty()) throw input_error(needs + "it was given an empty one");
    if (is_option(words[at])) throw input_error(needs + "'" + words[at] + "' follows it");
  }
}

}  // namespace tare::cli
