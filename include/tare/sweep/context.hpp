#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

#include <tare/cuda/device.hpp>
#include <tare/cuda/owners.hpp>
#include <tare/measure/steps.hpp>
#include <tare/result/results.hpp>
#include <tare/version.hpp>

#ifndef TARE_BUILD_TYPE
#define TARE_BUILD_TYPE ""
#endif

namespace tare::detail {

/// The date, the host and the versions. The caller knows the rest.
inline run_context current_context() {
  const auto cuda_version = [](int number) {
    return number == 0 ? ""
                       : std::to_string(number / 1000) + "." + std::to_string(number / 10 % 100);
  };
  int driver = 0;
  forget(cudaDriverGetVersion(&driver));
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> date{};
  const std::size_t length =
      std::strftime(date.data(), date.size(), "%FT%TZ", gmtime_r(&now, &utc));
  return {.date = {date.data(), length},
          .host = host_name(),
          .driver = cuda_version(driver),
          .toolkit = cuda_version(CUDART_VERSION),
          .tare = version,
          .build_type = TARE_BUILD_TYPE};
}

/// What a process finds where it runs.
struct site {
  run_context context;  ///< with the GPU that it uses, if there is one
  int gpus = 0;
  std::string absence;  ///< why it has no GPU
};

/// Makes `device` the current one, or without it keeps the current one.
inline site open_site(std::optional<int> device) {
  const gpu_census found = count_gpus();
  site here{current_context(), found.count, found.absence};
  if (found.count == 0) return here;
  if (device >= found.count) {
    here.absence = "the GPUs here are numbered 0 to " + std::to_string(found.count - 1);
    return here;
  }
  try {
    if (device) check(cudaSetDevice(*device));
    here.context.devices = {describe_device(current_device())};
  } catch (const cuda_error& why) {
    here.absence = why.what();
  }
  return here;
}

/// The GPUs that `--devices` asks for.
struct device_choice {
  bool all = false;
  std::vector<int> listed;

  [[nodiscard]] bool given() const { return all || !listed.empty(); }

  /// Empty for the current device.
  [[nodiscard]] std::optional<int> first() const {
    if (!given()) return std::nullopt;
    return all ? 0 : listed.front();
  }

  /// Only a machine that has no GPU at all, and of which none was asked for, may do without.
  void require_found(const site& here, std::optional<int> device) const {
    if (!here.context.devices.empty() || (here.gpus == 0 && !given())) return;
    throw input_error("cannot use GPU " + std::to_string(device.value_or(0)) + ": " + here.absence);
  }
};

}  // namespace tare::detail
