#pragma once

#include <exception>
#include <set>
#include <string>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/io/file.hpp>

namespace tare::cli {

/// Where a run's results go. Files are written before streams, whose reader may have gone.
struct output_list {
  std::vector<output> files;
  std::vector<output> streams;  ///< standard output, pipes and devices

  /// Refuses, before any case has run, what could not be written after the last.
  explicit output_list(const std::vector<output>& outputs) {
    std::set<std::string> targets;
    for (const auto& each : outputs) {
      io::require_writable(each.path);
      const bool stream =
          io::detail::is_standard_output(each.path) || io::detail::is_special(each.path);
      (stream ? streams : files).push_back(each);
      if (!stream && !targets.insert(io::detail::resolved(each.path)).second) {
        throw input_error("two outputs would go to '" + each.path + "'");
      }
    }
  }
};

/// One output that fails does not lose the others. Returns whether all were written.
inline bool write_each(const std::vector<output>& outputs, const results& run) {
  bool written = true;
  for (const auto& each : outputs) {
    try {
      io::write_file(each.path, each.content(run));
    } catch (const std::exception& why) {
      say(why.what());
      written = false;
    }
  }
  return written;
}

}  // namespace tare::cli
