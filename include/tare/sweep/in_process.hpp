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
#include <tare/sweep/case_source.hpp>
#include <tare/sweep/libraries.hpp>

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

/// Runs a source's cases with what they print kept from standard output, as a worker does.
inline void run_in_process(case_source& source, const settings& asked, library_watch& libraries,
                           const sweep_events& events) {
  const diverted_output diverted;
  std::string running;
  const exit_trap trap([&] { events.trouble(running + ": it called exit, which ends the run"); });
  run_here(
      source, asked,
      [&](std::size_t index) {
        events.started(index);
        running = case_name(source.cases().named(index));
      },
      [&] { events.loaded(libraries.take_new()); });
}

}  // namespace tare::detail
