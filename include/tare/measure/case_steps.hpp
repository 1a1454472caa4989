#pragma once

// What every case goes through, whether it is a workload or a bare lambda.

#include <unistd.h>

#include <array>
#include <cmath>
#include <concepts>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <tare/measure/kernel_time.hpp>
#include <tare/measure/probe.hpp>
#include <tare/measure/session.hpp>
#include <tare/result/settings.hpp>
#include <tare/timer/wall.hpp>

namespace tare::detail {

inline std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// Refuses settings under which no measurement could end, or begin.
inline void validate(const settings& asked) {
  if (!std::isfinite(asked.budget) || asked.budget <= 0) {
    throw input_error("the budget must be a positive time");
  }
  if (!std::isfinite(asked.precision) || asked.precision < 0) {
    throw input_error("the precision must not be negative");
  }
  if (asked.iterations == 0) throw input_error("a life cycle needs at least one iteration");
}

/// Told the name of the current step, whenever a case gets on.
using progress_sink = std::function<void(std::string_view)>;

/// Fills in one case's result, step by step.
class case_steps {
 public:
  /// `result` already names the case. `on_progress` may be empty.
  case_steps(case_result& result, const compiled_code& code, const timer_request& timer,
             const settings& asked, progress_sink on_progress = {})
      : result_(result),
        code_(code),
        timer_(timer),
        asked_(asked),
        on_progress_(std::move(on_progress)) {
    validate(asked);
    result_.timer = timer ? timer->name : "";
    result_.host = host_name();
    result_.debug_build = code.debug;
  }

  /// Runs the steps. Whatever goes wrong in them is in the result: this does not throw.
  template <std::invocable Steps>
  void take(const Steps& steps) {
    try {
      enter("prepare");
      steps();
      result_.step.clear();
    } catch (const skipped_case& why) {
      result_.step.clear();
      stop(status::skipped, why.what());
    } catch (const std::exception& why) {
      stop(status::failed, why.what());
    } catch (...) {
      stop(status::failed, "an exception that is no std::exception");
    }
  }

  void enter(const char* step) {
    result_.step = step;
    beat_();
  }

  [[nodiscard]] const heartbeat& beat() const { return beat_; }

  gpu& open_gpu(session& shared) {
    gpu& device = shared.device(*code_.kernels);
    result_.device = device.info().uuid;
    result_.peak_bytes_per_second = device.info().peak_bytes_per_second;
    result_.peak_flops = device.info().peak_flops;
    return device;
  }

  /// Step 1. It leads into step 2, which is the caller's.
  body_facts call_first(const resident_case& subject) {
    enter("first call");
    const body_facts facts = first_call(subject);
    result_.first_call = facts.first_call;
    enter("check");
    return facts;
  }

  /// Step 3, and then the passes.
  void sample(const resident_case& subject, const body_facts& facts) {
    enter("kernel time");
    if (!asked_.kernel || subject.device == nullptr) result_.timer = wall_timer::name;
    if (asked_.kernel && subject.device != nullptr) {
      time_kernel(subject, facts, timer_for(timer_, facts));
    } else if (asked_.kernel) {
      const stopwatch clock;
      result_.kernel = time_on_host(subject, facts, goal(wall_timer::resolution), beat_);
      result_.sampling_time = clock.elapsed();
    }
    for (const auto& extra : asked_.passes) {
      enter("extra pass");
      extra(subject, result_);
    }
  }

 private:
  [[nodiscard]] stats::stopping_goal goal(double resolution) const {
    return {asked_.precision, resolution, asked_.budget};
  }

  void time_kernel(const resident_case& subject, const body_facts& facts,
                   const timer_choice& timer) {
    result_.timer = timer.name;
    try {
      const double floor = timer_floor(*subject.device, timer, subject.cache);
      const stopwatch clock;
      result_.kernel.emplace(time_on_device(subject, facts, timer, goal(timer.resolution), beat_))
          .floor = floor;
      result_.sampling_time = clock.elapsed();
    } catch (const cupti::error& why) {
      if (facts.launches) throw;
      skip("the " + timer.name + " timer needs CUPTI: " + why.what());
    }
  }

  /// No figure of a case that did not finish can be trusted.
  void stop(status how, const char* why) {
    result_.status = how;
    result_.reason = why;
    result_.verified = false;
    result_.kernel.reset();
    result_.phases.reset();
    result_.first_call = result_.setup_time = result_.sampling_time = std::nullopt;
    result_.values.clear();
    result_.counters.clear();
    result_.kernel_counters.clear();
    result_.profile.reset();
  }

  case_result& result_;
  const compiled_code& code_;
  const timer_request& timer_;
  const settings& asked_;
  progress_sink on_progress_;
  heartbeat beat_ = [this] {
    if (on_progress_) on_progress_(result_.step);
  };
};

using stream_function = std::function<void(cudaStream_t)>;

/// Measures code that owns its data. It has no answer to check and no life cycle.
inline case_result measure_body(const compiled_code& code, const stream_function& body,
                                const stream_function& reset, const timer_request& timer,
                                const settings& asked) {
  case_result result{.workload = "body"};
  case_steps steps(result, code, timer, asked);
  steps.take([&] {
    session own;
    gpu& device = steps.open_gpu(own);
    const resident_case subject{&device, [&] { reset(device.stream()); },
                                [&] { body(device.stream()); }, asked.cache};
    body_facts facts = steps.call_first(subject);
    checked_run(subject, facts);
    inspect_untraced(subject, facts);
    steps.sample(subject, facts);
  });
  return result;
}

}  // namespace tare::detail
