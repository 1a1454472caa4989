#pragma once

#include <tare/cuda/service_kernels.hpp>

#include <algorithm>
#include <vector>

namespace tare::front {

/// What nvcc compiled for `tare::nvbench`, so that a suite's files need not be CUDA.
struct device_code {
  const detail::service_kernels* kernels = nullptr;
  std::vector<int> architectures;  ///< 900 for sm_90
};
device_code library_device_code();

/// The newest of `architectures` that a card of `sm_version` can run; 0 if it can run none.
inline int ptx_version(const std::vector<int>& architectures, int sm_version) {
  int newest = 0;
  for (const int each : architectures) {
    if (each <= sm_version) newest = std::max(newest, each);
  }
  return newest;
}

}  // namespace tare::front
