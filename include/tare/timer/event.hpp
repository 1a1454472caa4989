#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include <tare/cuda/owners.hpp>
#include <tare/timer/policy.hpp>

namespace tare {

/// CUDA events round the work.
class event_timer {
 public:
  static constexpr auto name = "event";
  static constexpr double resolution = detail::device_clock_step;

  void queue(timed_work& work) {
    between_events(work, [&] { work.run(); });
  }

  std::vector<reading> collect() {
    std::vector<reading> readings;
    for (std::size_t index = 0; index < queued_; ++index) {
      float milliseconds = 0;
      check(
          cudaEventElapsedTime(&milliseconds, pairs_[index].start.get(), pairs_[index].stop.get()));
      readings.push_back({milliseconds / 1e3});
    }
    queued_ = 0;
    return readings;
  }

 protected:
  template <std::invocable Work>
  void between_events(timed_work& work, const Work& queue_work) {
    if (queued_ == pairs_.size()) pairs_.emplace_back();
    const event_pair& pair = pairs_[queued_++];
    work.behind_gate([&] {
      check(cudaEventRecord(pair.start.get(), work.stream()));
      queue_work();
      check(cudaEventRecord(pair.stop.get(), work.stream()));
    });
  }

 private:
  struct event_pair {
    event_owner start = make_event();
    event_owner stop = make_event();
  };

  std::vector<event_pair> pairs_;
  std::size_t queued_ = 0;
};
static_assert(timer_policy<event_timer>);

}  // namespace tare
