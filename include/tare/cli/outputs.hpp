#pragma once

#include <exception>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/io/file.hpp>
#include <tare/sweep/journal.hpp>

namespace tare::cli {

/// Where a run's results go. Files are written before streams, whose reader may have gone.
struct output_list {
  std::vector<output> files;
  std::vector<output> streams;  ///< the standard streams, pipes and devices

  /// Refuses, before any case has run, what could not be written after the last.
  explicit output_list(const std::vector<output>& outputs) {
    std::set<std::string> targets;
    for (const auto& each : outputs) {
      io::require_writable(each.path);
      const bool stream = io::is_stream(each.path);
      (stream ? streams : files).push_back(each);
      if (!stream && !targets.insert(io::detail::resolved(each.path)).second) {
        throw input_error("two outputs would go to '" + each.path + "'");
      }
    }
  }
};

/// The output that a sweep's journal is beside: the first that has one already, so that outputs can
/// be added on resuming, or else the first. Empty if no file is written.
inline std::string journalled_output(const output_list& outputs) {
  for (const auto& each : outputs.files) {
    if (std::filesystem::exists(detail::journal::beside(each.path))) return each.path;
  }
  return outputs.files.empty() ? "" : outputs.files.front().path;
}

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
