#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/measure/probe.hpp>
#include <tare/measure/resident_case.hpp>
#include <tare/timer/policy.hpp>

namespace tare::detail {

/// Queues one body's samples on a timer, and decides whether they can be gated.
class sampler {
 public:
  sampler(const resident_case& subject, const body_facts& facts)
      : subject_(&subject),
        gate_limit_(facts.strays ? 0 : facts.gate_limit),
        strays_(facts.strays),
        gate_just_failed_(!facts.gate_held) {}

  /// Returns whether the sample counts. One whose gate gave up does not: the host was held up. If
  /// that happens twice running, the body itself waits for the device, and the gate is left open.
  bool queue(timer& clock) {
    subject_->reset();
    if (strays_) subject_->wait();
    timed_work work(*subject_->device, subject_->run, gate_limit_);
    clock.queue(work);
    if (strays_) subject_->wait();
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
  bool strays_;
  bool gate_just_failed_;
  bool gated_ = false;
};

/// Queues a sample from each sampler of `order` in turn, and waits once. A sample that does not
/// count has no reading.
inline std::vector<std::optional<reading>> take_batch(gpu& device, timer& clock,
                                                      const std::vector<sampler*>& order) {
  std::vector<std::optional<reading>> batch(order.size());
  for (std::size_t index = 0; index < batch.size(); ++index) {
    if (order[index]->queue(clock)) batch[index].emplace();
  }
  device.measure_clock();
  gpu::synchronize();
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

}  // namespace tare::detail
