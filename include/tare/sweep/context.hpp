#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <ctime>
#include <string>

#include <tare/cuda/owners.hpp>
#include <tare/measure/case_run.hpp>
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

}  // namespace tare::detail
