#pragma once

#include <string>
#include <vector>

#include <tare/result/case_result.hpp>
#include <tare/result/device_info.hpp>
#include <tare/result/settings.hpp>

namespace tare {

/// Where, when and how a run was made.
struct run_context {
  std::string date;
  std::string host;
  std::vector<std::string> command;
  std::vector<device_info> devices;
  std::string study;
  std::string driver;
  std::string toolkit;
  std::string tare;
  std::string build_type;
  std::string timer;  ///< as asked for; empty when tare chose
  tare::settings settings;
};

/// A whole run: what a results file holds, and all that any report needs.
struct results {
  run_context context;
  std::vector<case_result> cases;
};

/// The GPU that a case ran on, or null.
inline const device_info* device_of(const results& run, const case_result& result) {
  for (const auto& device : run.context.devices) {
    if (device.uuid == result.device) return &device;
  }
  return nullptr;
}

}  // namespace tare
