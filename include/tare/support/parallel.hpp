#pragma once

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

namespace tare {

/// The number of cores that this process may run on.
inline std::size_t host_threads() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return static_cast<std::size_t>(CPU_COUNT(&cores));
}

namespace detail {

using indexed_task = std::function<void(std::size_t)>;

/// One call of a task, on a POSIX thread: <thread> would add half a second to every benchmark's
/// build.
struct task_thread {
  const indexed_task* task = nullptr;
  std::size_t index = 0;
  std::exception_ptr error;
  pthread_t id{};
  bool started = false;

  static void* run(void* self) {
    auto& thread = *static_cast<task_thread*>(self);
    try {
      (*thread.task)(thread.index);
    } catch (...) {
      thread.error = std::current_exception();
    }
    return nullptr;
  }
};

}  // namespace detail

/// Calls `task(0)` to `task(count - 1)`, each on a thread of its own as far as the system has
/// threads to give. If several throw, the exception of the lowest index is the one passed on.
inline void on_threads(std::size_t count, const detail::indexed_task& task) {
  std::vector<detail::task_thread> threads(count);
  for (std::size_t index = count; index-- > 0;) {
    auto& thread = threads[index] = {.task = &task, .index = index};
    thread.started =
        index > 0 && pthread_create(&thread.id, nullptr, detail::task_thread::run, &thread) == 0;
    if (!thread.started) detail::task_thread::run(&thread);
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (threads[index].started) pthread_join(threads[index].id, nullptr);
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (threads[index].error) std::rethrow_exception(threads[index].error);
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
