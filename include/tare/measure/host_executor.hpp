#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <tare/measure/executor.hpp>

namespace tare::detail {

/// Runs a workload's reference on the CPU, and times it by the wall clock.
class host_executor final : public executor {
 public:
  explicit host_executor(const timer_request& timer) {
    if (timer && timer->name != wall_timer::name) {
      skip("only the wall timer can time the host policy");
    }
  }

  [[nodiscard]] cudaStream_t stream() const override { return nullptr; }

  resident_case adopt(resident_case subject) override {
    subject.wait = [] {};
    subject.cache = cache_state::warm;  // nothing empties the CPU's caches
    return subject;
  }
  double first_call(const resident_case& subject, bool /*profiled*/) override {
    return timed_run(subject);
  }
  void inspect(const resident_case& subject) override {
    const stopwatch clock;
    timed_run(subject);
    subject.check();
    sample_cost_ = clock.elapsed();
  }
  void time(const resident_case& subject, const timer_request& /*timer*/, const settings& asked,
            const heartbeat& beat, case_result& result) override {
    const auto take = [&](std::size_t count) {
      std::vector<double> times(count);
      for (double& time : times) {
        time = timed_run(subject);
        subject.check();
      }
      return times;
    };
    const stopwatch clock;
    result.timer = wall_timer::name;
    result.kernel =
        sample_until_sure(take, goal_of(asked, wall_timer::resolution), sample_cost_, beat);
    result.kernel->cache = subject.cache;
    result.sampling_time = clock.elapsed();
  }
  void clean_up(const std::function<void()>& destroy, bool /*last*/) override { destroy(); }

 private:
  static double timed_run(const resident_case& subject) {
    subject.reset();
    const stopwatch clock;
    subject.run();
    return clock.elapsed();
  }

  double sample_cost_ = 0;
};

}  // namespace tare::detail
