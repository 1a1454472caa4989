#pragma once

#include <tare/nvbench/api/state.hpp>

#include <cstdint>
#include <string>
#include <utility>

#include <tare/support/error.hpp>
#include <tare/support/fiber.hpp>

namespace tare::front {

/// A body with `exec_tag::timer`, cut into the parts that tare's steps take. It is one function, so
/// it runs on a fiber, which pauses in the timer's `start` and `stop`.
class split_body final : private body_timer {
 public:
  /// Both must outlive this.
  split_body(const erased_body& body, nvbench::launch& where)
      : fiber_([this, &body, &where] { body(where, *this); }) {}
  /// After a failure, lets a run that has begun end, so that its locals are destroyed.
  ~split_body() override {
    try {
      abandoned_ = true;
      if (fiber_.unfinished()) fiber_.resume();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the case has its failure already
    }
  }

  /// Runs what follows `stop` in the run before, and then up to `start`.
  void reset() {
    if (place_ == place::timed) return;
    finish();
    place_ = place::before;
    go_on("start");
  }

  /// Runs from `start` to `stop`.
  void run() {
    reset();
    go_on("stop");
  }

  /// Runs what follows `stop`.
  void finish() {
    if (fiber_.unfinished()) fiber_.resume();
  }

 private:
  enum class place : std::uint8_t { before, timed, after };

  void start() override { pass(place::before, place::timed, "timer.start() twice in one run"); }
  void stop() override {
    pass(place::timed, place::after,
         place_ == place::before ? "timer.stop() before timer.start()"
                                 : "timer.stop() twice in one run");
  }

  void pass(place from, place to, const char* misuse) {
    if (abandoned_) return;
    if (std::exchange(place_, to) != from) fail(std::string("the body called ") + misuse);
    fiber_.pause();
  }

  void go_on(const char* awaited) {
    fiber_.resume();
    if (fiber_.unfinished()) return;
    fail(std::string("the body returned without calling timer.") + awaited + "()");
  }

  place place_ = place::after;
  bool abandoned_ = false;
  detail::fiber fiber_;
};

}  // namespace tare::front
