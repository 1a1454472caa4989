#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/io/destination.hpp>
#include <tare/sweep/journal.hpp>

namespace tare::cli {

/// An output whose place has been checked and reserved.
struct reserved_output {
  io::destination place;
  std::function<std::string(const results&)> content;
};

/// Where a run's results go. Files are written before streams, whose reader may have gone.
struct output_list {
  std::vector<reserved_output> files;
  std::vector<reserved_output> streams;  ///< the standard streams, pipes and devices

  /// Refuses, before any case has run, what could not be written after the last.
  explicit output_list(const std::vector<output>& outputs) {
    std::set<std::string> targets;
    for (const auto& each : outputs) {
      const bool stream = io::is_stream(each.path);
      if (!stream && !targets.insert(io::detail::resolved(each.path)).second) {
        throw input_error("two outputs would go to '" + each.path + "'");
      }
      (stream ? streams : files).push_back({io::destination(each.path), each.content});
    }
  }
};

/// The output that a sweep's journal is beside: the first that has one already, so that outputs can
/// be added on resuming, or else the first. Empty if no file is written.
inline std::string journalled_output(const output_list& outputs) {
  for (const auto& each : outputs.files) {
    const std::string& path = each.place.path();
    if (std::filesystem::exists(detail::journal::beside(path))) return path;
  }
  return outputs.files.empty() ? "" : outputs.files.front().place.path();
}

/// One output that fails does not lose the others. Returns whether all were written.
inline bool write_each(const std::vector<reserved_output>& outputs, const results& run) {
  bool written = true;
  for (const auto& each : outputs) {
    try {
      each.place.write(each.content(run));
    } catch (const std::exception& why) {
      say(why.what());
      written = false;
    }
  }
  return written;
}

}  // namespace tare::cli
