#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>

#include <tare/cuda/device.hpp>
#include <tare/cuda/owners.hpp>

namespace tare::detail {

/// What a workload can change in a CUDA context that would move the times of those after it, as it
/// was when this was made. Errors are dropped: a device may lack any of these settings.
class context_state {
 public:
  context_state() {
    for (std::size_t at = 0; at < limits.size(); ++at) values_.at(at) = value_of(limits.at(at));
    forget(cudaDeviceGetCacheConfig(&cache_preference_));
  }

  /// Gives `stream` the attributes of a new one, and makes persisting L2 lines ordinary again.
  void clear_l2_policy(cudaStream_t stream) const {
    forget(cudaStreamCopyAttributes(stream, unused_stream_.get()));
    forget(cudaCtxResetPersistingL2Cache());
  }

  /// Puts back the current device, its limits and its cache preference.
  void restore_settings() const {
    forget(cudaSetDevice(device_));
    for (std::size_t at = 0; at < limits.size(); ++at) {
      if (value_of(limits.at(at)) == values_.at(at)) continue;
      forget(cudaDeviceSetLimit(limits.at(at), values_.at(at)));
    }
    forget(cudaDeviceSetCacheConfig(cache_preference_));
  }

 private:
  static constexpr std::array limits{cudaLimitPersistingL2CacheSize, cudaLimitMaxL2FetchGranularity,
                                     cudaLimitStackSize};

  static std::size_t value_of(cudaLimit limit) {
    std::size_t value = 0;
    forget(cudaDeviceGetLimit(&value, limit));
    return value;
  }

  int device_ = current_device();
  std::array<std::size_t, limits.size()> values_{};
  cudaFuncCache cache_preference_ = cudaFuncCachePreferNone;
  stream_owner unused_stream_ = make_stream();
};

}  // namespace tare::detail
