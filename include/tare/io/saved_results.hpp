#pragma once

// Keeps an output from replacing results that cannot be had back from it. An empty shell variable
// after -o is enough to make a command's first input its output.

#include <optional>
#include <string>

#include <tare/io/file.hpp>
#include <tare/io/results_file.hpp>

namespace tare::io {

/// The results that writing to `path` would replace; nothing if it holds none.
inline std::optional<results> results_at(const std::string& path) {
  if (is_stream(path)) return std::nullopt;
  try {
    return read_results(path);
  } catch (const input_error&) {
    return std::nullopt;
  }
}

/// The refusal to write to `path`. `cause` says what it holds.
inline input_error cannot_replace(const std::string& path, const std::string& cause) {
  return input_error("cannot replace '" + path + "': " + cause +
                     "; name another file, or remove it");
}

/// For the output of a report or a comparison: refuses a results file.
inline void require_no_results(const std::string& path) {
  if (results_at(path)) throw cannot_replace(path, "it is a results file, and this is a report");
}

/// For the output of a merge: refuses a file that is one shard of a sweep.
inline void require_no_shard(const std::string& path) {
  if (const auto run = results_at(path); run && run->context.sweep.shard.count > 1) {
    throw cannot_replace(path, "it is shard " + to_text(run->context.sweep.shard) + " of a sweep");
  }
}

}  // namespace tare::io
