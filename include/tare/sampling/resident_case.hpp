#pragma once

#include <functional>

#include <tare/cuda/gpu.hpp>
#include <tare/result/case_result.hpp>

namespace tare {

/// A case whose data is where its body needs it. Samples and passes work on this.
struct resident_case {
  /// Queues all that comes before a run: the starting state, and the cache state asked for.
  std::function<void()> reset = [] {};
  std::function<void()> run;  ///< queues the body
  /// Waits for the body, and throws if a launch failed.
  std::function<void()> wait = detail::gpu::synchronize;
  /// Waits for the stream, and throws if the run left a wrong answer or wrote where it may not.
  std::function<void()> check = detail::gpu::synchronize;
  /// Queues only the part of `reset` that a right answer needs. Empty if there is none.
  std::function<void()> refill{};
  cache_state cache = cache_state::cold;
  /// The body may keep data between runs that `reset` does not put back.
  bool keeps_data = true;
  detail::gpu* device = nullptr;  ///< null under `host`
  /// Its author says that the body waits for the device, so it is not gated and may launch nothing.
  bool waits = false;
  /// `run` is the middle of one call that `reset` begins, so it cannot be captured as a graph.
  bool needs_reset = false;
};

namespace detail {

/// Binds a case to a GPU, and makes its `reset` end by emptying the cache unless that is to be
/// warm.
inline resident_case on_gpu(gpu& device, resident_case subject) {
  subject.device = &device;
  if (subject.cache != cache_state::warm) {
    subject.reset = [&device, restore = subject.reset, cache = subject.cache] {
      restore();
      device.empty_cache();
      if (cache == cache_state::dirty) device.dirty_cache();
    };
  }
  return subject;
}

}  // namespace detail
}  // namespace tare
