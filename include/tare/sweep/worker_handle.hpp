#pragma once

// The parent's side of one worker.

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <tare/support/process.hpp>
#include <tare/sweep/case_runner.hpp>
#include <tare/sweep/channel.hpp>
#include <tare/sweep/identity.hpp>

namespace tare::detail {

/// How long a case may make no progress, and the option that says so.
struct time_limit {
  double seconds = 0;
  const char* option = "";
};

class worker_handle {
 public:
  worker_handle(const std::vector<std::string>& command, std::optional<int> device,
                time_limit timeout)
      : worker_handle(command, device, timeout, socket_pair()) {}

  /// What the worker found, once it has said.
  [[nodiscard]] const std::optional<site>& greeting() const { return greeting_; }
  /// Why the worker is of no more use; empty while it is.
  [[nodiscard]] const std::string& fault() const { return fault_; }
  [[nodiscard]] const std::string& step() const { return step_; }
  /// Whether it owes a greeting, a result or its exit.
  [[nodiscard]] bool busy() const { return busy_ && fault_.empty(); }
  [[nodiscard]] pollfd watch() const { return {fault_.empty() ? socket_.get() : -1, POLLIN, 0}; }

  /// Whether a signal ended it that people and schedulers send, and that no bad kernel raises.
  [[nodiscard]] bool was_stopped() const {
    return signal_ == SIGINT || signal_ == SIGTERM || signal_ == SIGHUP || signal_ == SIGKILL;
  }

  void order(const case_order& next) {
    link_.send(io::dump(io::write(next)));
    expect();
  }

  /// Lets the worker end by itself, so that profilers and exit handlers write what they hold.
  void dismiss() {
    shutdown(socket_.get(), SHUT_WR);
    expect();
  }

  std::optional<case_result> take_result() { return std::exchange(result_, std::nullopt); }
  /// Those that it has loaded since the last call.
  std::vector<library_build> take_libraries() { return std::exchange(loaded_, {}); }

  /// Takes in what a `poll` of `watch()` found, `waited` seconds after the last.
  void update(const pollfd& polled, double waited) {
    if (!fault_.empty()) return;
    if (polled.revents != 0) {
      silence_ = 0;
      if (link_.fill()) {
        read_lines();
      } else {
        note_end();
      }
    } else if (child_.ended()) {  // a child of its own holds the socket open
      if (pollfd late = watch(); poll(&late, 1, 0) == 0) note_end();
    } else if (busy_) {
      silence_ += waited;
      if (silence_ > limit() + beat_interval) {
        fault_ =
            "timed out: no progress for " + text::time(limit()) + " (see " + timeout_.option + ")";
      }
    }
  }

 private:
  worker_handle(const std::vector<std::string>& command, std::optional<int> device,
                time_limit timeout, std::array<descriptor, 2> ends)
      : timeout_(timeout),
        socket_(std::move(ends[0])),
        child_({.arguments = command,
                .program = own_executable,
                .environment = {std::string(worker_variable) + "=" + std::to_string(ends[1].get()) +
                                (device ? "," + std::to_string(*device) : "")},
                .descriptors = {{ends[1].get(), ends[1].get()}, {STDERR_FILENO, STDOUT_FILENO}}}) {}

  static std::array<descriptor, 2> socket_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    }
    return {descriptor(ends[0]), descriptor(ends[1])};
  }

  void expect() {
    busy_ = true;
    silence_ = 0;
  }

  /// A short `--timeout` is meant for cases. Starting the driver can take many seconds.
  [[nodiscard]] double limit() const {
    constexpr double start_up_limit = 120;
    return step_ == start_up ? std::max(timeout_.seconds, start_up_limit) : timeout_.seconds;
  }

  void note_end() {
    child_.send(SIGKILL);  // in case it only closed the socket
    const process_end end = child_.wait();
    signal_ = end.signal;
    fault_ = "the worker ended with " + end.text();
  }

  void read_lines() {
    try {
      while (const auto line = link_.next()) read(message{line->at(0)}, line->substr(1));
    } catch (const std::exception&) {
      fault_ = "the worker sent a message that cannot be read";
    }
  }

  void read(message kind, const std::string& content) {
    switch (kind) {
      case message::step: step_ = content; return;
      case message::libraries:
        add_libraries(loaded_, io::read<std::vector<library_build>>(io::json::parse(content)));
        return;
      case message::greeting:
        greeting_ = io::read<site>(io::json::parse(content));
        busy_ = false;
        return;
      case message::result:
      case message::last_result:
        result_ = io::read_case(io::json::parse(content));
        busy_ = false;
        step_ = "prepare";
        if (kind == message::last_result) fault_ = result_->reason;
        return;
    }
    fail("unknown message");
  }

  time_limit timeout_;
  descriptor socket_;
  channel link_{socket_.get()};
  process child_;
  std::optional<site> greeting_;
  std::optional<case_result> result_;
  std::vector<library_build> loaded_;
  std::string fault_;
  std::string step_{start_up};
  bool busy_ = true;
  double silence_ = 0;
  int signal_ = 0;
};

}  // namespace tare::detail
