#pragma once

#include <functional>

#include <tare/cuda/gpu.hpp>
#include <tare/result/case_result.hpp>

namespace tare {

/// A case whose data is where its body needs it. Samples and passes work on this.
struct resident_case {
  detail::gpu* device = nullptr;  ///< null under `host`
  std::function<void()> restore;  ///< queues the return of the inputs to their first values
  std::function<void()> run;      ///< queues the body
  cache_state cache = cache_state::cold;

  /// Queues all that comes before a sample: fresh inputs, and the cache state asked for.
  void reset() const {
    restore();
    if (device != nullptr && cache == cache_state::cold) device->empty_cache();
  }

  /// Waits for the device, and throws if a launch failed.
  void wait() const {
    if (device != nullptr) detail::gpu::synchronize();
  }
};

}  // namespace tare
