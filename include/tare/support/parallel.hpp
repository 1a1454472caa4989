#pragma once

#include <sched.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace tare {

/// The number of cores that this process may run on.
inline std::size_t host_threads() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return static_cast<std::size_t>(CPU_COUNT(&cores));
}

/// Calls `task(0)` to `task(count - 1)`, each on a thread of its own. If several throw, the
/// exception of the lowest index is the one passed on.
inline void on_threads(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::vector<std::exception_ptr> errors(count);
  const auto guarded = [&](std::size_t index) {
    try {
      task(index);
    } catch (...) {
      errors[index] = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t index = 1; index < count; ++index) threads.emplace_back(guarded, index);
    if (count > 0) guarded(0);
  }
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

/// Splits [0, count) over the host's cores and calls `body(first, last)` on each part. No part is
/// shorter than `grain`, so a small job stays on the calling thread.
template <std::invocable<std::size_t, std::size_t> Body>
void parallel_for(std::size_t count, std::size_t grain, const Body& body) {
  if (count == 0) return;
  const std::size_t most = count / std::max<std::size_t>(grain, 1);
  const std::size_t parts = std::clamp<std::size_t>(most, 1, host_threads());
  const auto bound = [&](std::size_t part) {
    return part * (count / parts) + std::min(part, count % parts);
  };
  on_threads(parts, [&](std::size_t part) { body(bound(part), bound(part + 1)); });
}

}  // namespace tare
