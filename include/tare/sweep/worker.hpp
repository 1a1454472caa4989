#pragma once

// The worker's side. A worker is the same program with the same arguments, so it arrives at the
// same plan and settings as its parent.

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include <tare/support/stopwatch.hpp>
#include <tare/sweep/case_runner.hpp>
#include <tare/sweep/channel.hpp>
#include <tare/sweep/libraries.hpp>

namespace tare::detail {

class worker {
 public:
  /// Empty unless this process was started as a worker.
  static std::optional<worker> of_this_process() {
    const char* const duty = std::getenv(worker_variable);
    if (duty == nullptr) return std::nullopt;
    const auto parts = text::split(duty, ',');
    unsetenv(worker_variable);  // a program that a case starts is no worker
    return worker(std::stoi(parts[0]),
                  parts.size() > 1 ? std::optional(std::stoi(parts[1])) : std::nullopt);
  }

  /// The GPU that it was given, if any.
  [[nodiscard]] std::optional<int> device() const { return device_; }

  /// Opens the worker's device, and tells the parent what it found.
  site greet() {
    report_libraries();
    site here = open_site(device_);
    parent_.send(message::greeting, io::dump(io::write(here)));
    return here;
  }

  /// Runs the cases that the parent names, until it names no more.
  void serve(case_runner& runner) {
    while (parent_.fill()) {
      const auto order = parent_.next();
      if (!order) continue;
      std::string step;
      stopwatch since_beat;
      const case_result result =
          runner.run(io::read<case_order>(io::json::parse(*order)), [&](std::string_view now) {
            if (now == step && since_beat.elapsed() < beat_interval) return;
            if (now != step) report_libraries();  // the case may not live to give a result
            parent_.send(message::step, step = now);
            since_beat.lap();
          });
      static_cast<void>(std::fflush(stdout));
      report_libraries();
      parent_.send(runner.spent() ? message::last_result : message::result,
                   io::dump(io::write_case(result)));
    }
  }

 private:
  worker(int socket, std::optional<int> device) : parent_(socket), device_(device) {
    // A parent that went before this call has closed the socket, which ends `serve`.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "tare-worker");
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    // What a case printed before it crashed is what its author wants to see.
    static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ));
  }

  void report_libraries() {
    const auto loaded = libraries_.take_new();
    if (!loaded.empty()) parent_.send(message::libraries, io::dump(io::write(loaded)));
  }

  channel parent_;  // the socket stays open until the process ends: that is how the parent knows
  std::optional<int> device_;
  library_watch libraries_;
};

}  // namespace tare::detail
