#pragma once

#include <utility>
#include <vector>

#include <tare/cuda/check.hpp>
#include <tare/support/stopwatch.hpp>
#include <tare/timer/policy.hpp>

namespace tare {

/// The host's clock, with a device-wide synchronisation on both sides.
class wall_timer {
 public:
  static constexpr auto name = "wall";
  static constexpr double resolution = 1e-9;
  static constexpr bool sees_all_streams = true;

  void queue(timed_work& work) {
    check(cudaDeviceSynchronize());
    const stopwatch clock;
    work.run();
    check(cudaDeviceSynchronize());
    readings_.push_back({clock.elapsed()});
  }

  std::vector<reading> collect() { return std::exchange(readings_, {}); }

 private:
  std::vector<reading> readings_;
};
static_assert(timer_policy<wall_timer>);

}  // namespace tare
