#pragma once

#include <vector>

#include <tare/cupti/traced_sample.hpp>
#include <tare/cupti/work_recorder.hpp>
#include <tare/timer/policy.hpp>

namespace tare {

/// Device timestamps from CUPTI: first start to last end of a sample's own work, on any stream.
/// Where the stream also waits for something that CUPTI does not record, the sample covers that
/// too.
class activity_timer {
 public:
  static constexpr auto name = "activity";
  static constexpr double resolution = detail::device_clock_step;
  static constexpr bool sees_all_streams = true;

  static void queue(timed_work& work) {
    work.behind_gate([&] {
      work.run();
      work.mark();
    });
  }

  std::vector<reading> collect() {
    std::vector<reading> readings;
    for (const auto& sample : cupti::trace_samples(recorder_.take())) {
      if (sample.launches == 0 && !sample.unrecorded)
        fail("the body launched nothing in one of its samples");
      readings.push_back({sample.span, sample.busy, sample.launches});
    }
    return readings;
  }

 private:
  cupti::work_recorder recorder_;
};
static_assert(timer_policy<activity_timer>);

}  // namespace tare
