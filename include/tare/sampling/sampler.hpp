#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/cuda/random.hpp>
#include <tare/sampling/resident_case.hpp>
#include <tare/support/stopwatch.hpp>
#include <tare/timer/policy.hpp>

namespace tare::detail {

/// Takes one body's samples on a timer, and decides whether they can be gated.
class sampler {
 public:
  /// With a `gate_limit` of 0 the gate is open, and the device is idle when a sample starts. Each
  /// sample follows a random pause of up to `longest_pause` seconds.
  sampler(const resident_case& subject, double gate_limit, double longest_pause = 0)
      : subject_(&subject), gate_limit_(gate_limit), longest_pause_(longest_pause) {}

  /// Returns whether the sample counts. One whose gate gave up does not: the host was held up. If
  /// that happens twice running, the body itself waits for the device, and the gate is left open.
  bool take(timer& clock) {
    gpu& device = *subject_->device;
    spin_for(longest_pause_ * std::abs(random_real<double>(0, taken_++)));
    subject_->reset();
    if (gate_limit_ == 0) subject_->wait();
    // The SM clock is counted from a gate to a mark, so a timer that has neither is put between
    // them.
    if (!timer_gates_) device.behind_gate(0, [] {});
    timed_work work(device, subject_->run, gate_limit_);
    clock.queue(work);
    work.mark();
    if (gate_limit_ == 0) subject_->wait();  // the check follows only the given stream
    // Also where there is nothing to check: work queued behind a sample adds 1 µs to it.
    subject_->check();

    timer_gates_ = work.held().has_value();
    gated_ = work.held().value_or(false);
    if (gate_limit_ == 0 || work.held().value_or(true)) {
      gate_just_failed_ = false;
      return true;
    }
    if (std::exchange(gate_just_failed_, true)) gate_limit_ = 0;
    return gate_limit_ == 0;
  }

  /// Whether the last sample that counted was gated.
  [[nodiscard]] bool gated() const { return gated_ || (gate_just_failed_ && gate_limit_ > 0); }

 private:
  const resident_case* subject_;
  double gate_limit_;
  double longest_pause_;
  std::size_t taken_ = 0;
  bool timer_gates_ = false;
  bool gate_just_failed_ = false;
  bool gated_ = false;
};

/// Takes a sample from each sampler of `order` in turn. A sample that does not count has no
/// reading.
inline std::vector<std::optional<reading>> take_batch(timer& clock,
                                                      const std::vector<sampler*>& order) {
  std::vector<std::optional<reading>> batch(order.size());
  for (std::size_t index = 0; index < batch.size(); ++index) {
    if (order[index]->take(clock)) batch[index].emplace();
  }
  const std::vector<reading> readings = clock.collect();
  if (readings.size() != order.size()) {
    fail("the timer gave " + std::to_string(readings.size()) + " readings for " +
         std::to_string(order.size()) + " samples");
  }
  for (std::size_t index = 0; index < batch.size(); ++index) {
    if (batch[index]) batch[index] = readings[index];
  }
  return batch;
}

/// The times of those of `count` samples that count.
inline std::vector<double> take_times(timer& clock, sampler& source, std::size_t count) {
  std::vector<double> times;
  for (const auto& read : take_batch(clock, {count, &source})) {
    if (read) times.push_back(read->time);
  }
  return times;
}

}  // namespace tare::detail
