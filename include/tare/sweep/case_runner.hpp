#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include <tare/measure/case_run.hpp>
#include <tare/registry/plan.hpp>

namespace tare::detail {

/// Measures the cases of a plan in this process, on the current device.
class case_runner {
 public:
  case_runner(const plan& cases, timer_request timer, settings asked)
      : cases_(cases), timer_(std::move(timer)), settings_(std::move(asked)) {}

  /// `on_progress` is told the current step whenever the case gets on.
  case_result run(std::size_t index, const std::function<void(std::string_view)>& on_progress) {
    // The policies of a point share one workload object, so that it is prepared once.
    if (!job_ || comparison_ != cases_.comparison(index)) {
      job_.reset();
      job_ = cases_.make_job(index);
      comparison_ = cases_.comparison(index);
    }
    return measure_case(session_, {*job_, cases_.memory(index), timer_, settings_, on_progress},
                        cases_.named(index));
  }

 private:
  const plan& cases_;
  timer_request timer_;
  settings settings_;
  session session_;
  std::unique_ptr<job> job_;
  std::size_t comparison_ = 0;
};

}  // namespace tare::detail
