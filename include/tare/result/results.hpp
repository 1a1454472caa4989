#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <tare/result/case_result.hpp>
#include <tare/result/device_info.hpp>
#include <tare/result/settings.hpp>

namespace tare {

/// One of `count` parts of a selection, numbered from 0.
struct shard_choice {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// `2/8`, as `--shard` reads it.
inline std::string to_text(const shard_choice& shard) {
  return std::to_string(shard.index) + "/" + std::to_string(shard.count);
}

/// One build of a shared library that a run had loaded.
struct library_build {
  std::string name;  ///< the file's name if the program links it, or else its whole path
  std::string digest;
  std::string host;  ///< for a library of the system, the machine that has this build; or empty

  /// Whether it was opened with `dlopen`, so that `name` is its path.
  [[nodiscard]] bool opened() const { return name.starts_with('/'); }
  /// Whether the two are one library, in the same build or not.
  [[nodiscard]] bool same_library(const library_build& other) const {
    return name == other.name && host == other.host;
  }
  bool operator==(const library_build&) const = default;
};

/// What tells whether two runs belong to one sweep, and whether they cover it.
struct sweep_identity {
  std::string program;    ///< a digest of the executable
  std::string selection;  ///< a digest of the names of all cases, whatever their shard
  std::size_t cases = 0;  ///< in the whole selection
  shard_choice shard;
  std::size_t shard_cases = 0;
  std::vector<std::string> options;  ///< those that add passes, such as `--tree`
  std::vector<library_build> libraries;
};

/// Adds the builds that `list` does not hold yet. Returns whether there were any.
inline bool add_libraries(std::vector<library_build>& list,
                          const std::vector<library_build>& libraries) {
  const std::size_t before = list.size();
  for (const auto& library : libraries) {
    bool listed = false;
    for (const auto& known : list) listed = listed || known == library;
    if (!listed) list.push_back(library);
  }
  return list.size() > before;
}

/// What says which cases a run asked for.
struct run_origin {
  std::vector<std::string> command;
  std::string study;  ///< the one that ran, named or not
};

/// Where, when and how a run was made.
struct run_context {
  std::string date;
  std::string host;
  std::vector<std::string> command;
  std::vector<device_info> devices;
  std::string fallback;  ///< why there was no GPU, if `host` was run in place of its policies
  std::string study;
  std::string driver;
  std::string toolkit;
  std::string tare;
  std::string build_type;
  std::string timer;  ///< as asked for; empty when tare chose
  tare::settings settings;
  sweep_identity sweep;
  std::vector<run_origin> joined;  ///< one for each selection, if several were merged
  bool nvbench = false;  ///< the cases are an NVBench suite's, and `command` has NVBench's options
};

/// The run's own origin, or those of the selections that were merged into it.
inline std::vector<run_origin> origins_of(const run_context& context) {
  if (context.joined.empty()) return {run_origin{context.command, context.study}};
  return context.joined;
}

/// Adds the devices that `context` does not list yet.
inline void add_devices(run_context& context, const std::vector<device_info>& devices) {
  for (const auto& device : devices) {
    bool listed = false;
    for (const auto& known : context.devices) listed = listed || known.uuid == device.uuid;
    if (!listed) context.devices.push_back(device);
  }
}

/// A whole run: what a results file holds, and all that any report needs.
struct results {
  run_context context;
  std::vector<case_result> cases;
};

/// Whether any case is ok under a policy that uses a GPU.
inline bool timed_a_gpu(const results& run) {
  for (const auto& result : run.cases) {
    if (result.status == status::ok && !ran_on_host(result)) return true;
  }
  return false;
}

/// The GPU that a case ran on, or null.
inline const device_info* device_of(const results& run, const case_result& result) {
  for (const auto& device : run.context.devices) {
    if (device.uuid == result.device) return &device;
  }
  return nullptr;
}

}  // namespace tare
