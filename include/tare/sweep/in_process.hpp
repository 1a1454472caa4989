#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>

#include <tare/support/process.hpp>
#include <tare/sweep/case_runner.hpp>
#include <tare/sweep/libraries.hpp>
#include <tare/sweep/queue.hpp>

namespace tare::detail {

/// While one lives, what is printed goes to standard error, as a worker's does.
class diverted_output {
 public:
  diverted_output() { dup2(STDERR_FILENO, STDOUT_FILENO); }
  diverted_output(const diverted_output&) = delete;
  diverted_output& operator=(const diverted_output&) = delete;
  ~diverted_output() {
    std::cout.flush();
    static_cast<void>(std::fflush(stdout));
    dup2(original_.get(), STDOUT_FILENO);
  }

 private:
  descriptor original_{fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
};

/// While one lives, `exit` calls `last_words` and ends this process with status 1. Otherwise a case
/// that calls `exit(0)` would pass for a finished run.
class exit_trap {
 public:
  explicit exit_trap(std::function<void()> last_words) : last_words_(std::move(last_words)) {
    if (std::atexit(spring) != 0) fail("cannot register an exit handler");
    active = this;
  }
  exit_trap(const exit_trap&) = delete;
  exit_trap& operator=(const exit_trap&) = delete;
  ~exit_trap() { active = nullptr; }

 private:
  static void spring() {
    if (active == nullptr || active->process_ != getpid()) return;
    std::cout.flush();
    static_cast<void>(std::fflush(nullptr));
    active->last_words_();
    _exit(EXIT_FAILURE);
  }

  static inline const exit_trap* active = nullptr;
  std::function<void()> last_words_;
  pid_t process_ = getpid();  ///< a case's own child may exit as it likes
};

/// Throws if a case leaves the GPU unusable for those after it.
inline void run_in_process(case_queue& queue, const std::string& timer, const settings& asked,
                           library_watch& libraries, const sweep_events& events) {
  const diverted_output diverted;
  case_runner runner(queue.cases(), asked);
  std::string running;
  const exit_trap trap([&] { events.trouble(running + ": it called exit, which ends the run"); });
  while (queue.size() > 0) {
    for (const std::size_t index : queue.take()) {
      if (runner.spent()) fail("after that failure only a new process can use the GPU");
      events.started(index);
      running = case_name(queue.cases().named(index));
      case_result result = runner.run(index, timer, [](std::string_view) {});
      events.loaded(libraries.take_new());
      events.finished(index, std::move(result));
    }
  }
}

}  // namespace tare::detail
