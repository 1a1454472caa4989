#pragma once

// What every case goes through, whether it is a workload or a bare lambda, on a GPU or on the CPU.

#include <unistd.h>

#include <array>
#include <cmath>
#include <concepts>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <tare/measure/device_executor.hpp>
#include <tare/support/nvidia_tool.hpp>

namespace tare::detail {

/// What is measured: a body, and its data if tare has that. The members are called in this order.
class subject {
 public:
  subject() = default;
  subject(const subject&) = delete;
  subject& operator=(const subject&) = delete;
  virtual ~subject() = default;

  /// Puts the data where the body needs it, in its starting state.
  virtual resident_case make_resident(executor& on, case_result& result) = 0;
  /// Judges the first run. Later runs are held against it.
  virtual void check_first_run() {}
  /// Makes the checks that are due once, after the last run, and frees the resident data.
  virtual void leave_resident(const resident_case& /*resident*/) {}
  virtual void time_life_cycle(const heartbeat& /*beat*/, case_result& /*result*/) {}
  /// Says what the checks have shown, and adds the workload's own figures.
  virtual void conclude(case_result& /*result*/) {}
  /// Frees whatever is left, also after a step that threw.
  virtual void release() {}
};

/// How a case is to be measured.
struct case_request {
  const timer_request& timer;
  const tare::settings& settings;
  /// Told the name of the current step, whenever the case gets on.
  std::function<void(std::string_view)> on_progress{};
  /// Given for a workload's last case, and empty if another policy will use it next.
  std::function<void()> destroy_workload{};
  /// Cases in a row with the same `problem` and the same axes, but for tuning axes, share their
  /// inputs and their reference's answer. By default it is the workload's type.
  std::string problem{};

  void enter(const char* step, case_result& result) const {
    result.step = step;
    if (on_progress) on_progress(step);
  }
};

/// Whether an error says that this card has no room for a launch, or not the code or the features.
/// Too much dynamic shared memory is an invalid value, to a launch and to `cudaFuncSetAttribute`.
inline bool refuses_launch(cudaError_t code) {
  return code == cudaErrorLaunchOutOfResources || code == cudaErrorInvalidConfiguration ||
         code == cudaErrorInvalidValue || code == cudaErrorCooperativeLaunchTooLarge ||
         code == cudaErrorInvalidClusterSize || code == cudaErrorNoKernelImageForDevice ||
         code == cudaErrorMemoryAllocation;
}

/// The steps up to the end of the first run. Returns the resident case, and that run's wall time.
/// A search expects some variants to ask too much of the card, and sets them aside.
inline std::pair<resident_case, double> start_case(executor& on, subject& measured,
                                                   const case_request& request, bool once,
                                                   case_result& result) {
  try {
    resident_case resident = on.adopt(measured.make_resident(on, result));
    request.enter("first call", result);
    const double first_call = on.first_call(resident, once);
    return {std::move(resident), first_call};
  } catch (const cuda_error& why) {
    if (!request.settings.turn || !refuses_launch(why.code())) throw;
    skip(std::string("it cannot launch on this card: ") + why.what() +
         (why.code() == cudaErrorInvalidValue
              ? "; a block may have too many threads or too much shared memory"
              : ""));
  }
}

/// The steps of a measurement. With `once`, they end after the first run.
inline void take_steps(executor& on, subject& measured, const case_request& request, bool once,
                       case_result& result) {
  const settings& asked = request.settings;
  const heartbeat beat = [&] {
    if (request.on_progress) request.on_progress(result.step);
  };
  const auto [resident, first_call] = start_case(on, measured, request, once, result);

  request.enter("check", result);
  measured.check_first_run();
  if (once) return measured.conclude(result);
  result.first_call = first_call;
  on.inspect(resident);

  request.enter("kernel time", result);
  result.timer = wall_timer::name;  // the life cycle's
  if (asked.kernel) on.time(resident, request.timer, asked, beat, result);
  for (const auto& extra : asked.passes) {
    request.enter("extra pass", result);
    extra(resident, result);
  }

  request.enter("check", result);
  measured.leave_resident(resident);

  request.enter("life cycle", result);
  if (asked.life_cycle) measured.time_life_cycle(beat, result);
  measured.conclude(result);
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
  if (const double sustain = asked.sustain.value_or(0); !std::isfinite(sustain) || sustain < 0) {
    throw input_error("a sustained load must last a finite time that is not negative");
  } else if (sustain > 0 && !asked.kernel) {
    throw input_error("a sustained time goes with the kernel time, which is not measured");
  }
}

/// Why no time taken in this process would be true, or "".
inline std::string tool_that_spoils_times() {
  switch (attached_tool()) {
    case nvidia_tool::nsight_compute: return "Nsight Compute holds up the kernels that it profiles";
    case nvidia_tool::sanitizer: return "compute-sanitizer slows down every kernel";
    default: return "";
  }
}

/// Runs `steps`, and puts whatever goes wrong in the result. The first trouble is the one kept, and
/// no figure of a case that did not finish is.
template <std::invocable Steps>
void attempt(case_result& result, const Steps& steps) {
  const auto stop = [&](status how, const char* why) {
    if (result.status == status::failed) return;
    result = {.workload = result.workload,
              .memory = result.memory,
              .timer = result.timer,
              .axes = result.axes,
              .status = how,
              .reason = why,
              .step = how == status::failed ? result.step : "",
              .debug_build = result.debug_build,
              .work = result.work,
              .peak_bytes_per_second = result.peak_bytes_per_second,
              .peak_flops = result.peak_flops,
              .arithmetic_peaks = result.arithmetic_peaks,
              .host = result.host,
              .on_host = result.on_host,
              .device = result.device,
              .index = result.index};
  };
  try {
    steps();
  } catch (const skipped_case& why) {
    stop(status::skipped, why.what());
  } catch (const std::exception& why) {
    stop(status::failed, why.what());
  } catch (...) {
    stop(status::failed, "an exception that is no std::exception");
  }
}

inline std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// Takes a subject through the steps, or through one run where no time is wanted or would be true.
inline void measure_subject(executor& on, subject& measured, const case_request& request,
                            case_result& result) {
  const std::string tool = tool_that_spoils_times();
  const bool once = request.settings.once || !tool.empty();
  take_steps(on, measured, request, once, result);
  if (!once) return;
  result.setup_time.reset();
  add_reason(result, not_timed + (": " + (tool.empty() ? "one run was asked for" : tool)));
}

using executor_source = std::function<std::unique_ptr<executor>()>;

/// Calls `measure` as one case, and then `release` and the executor's clean-up. `result` already
/// names the case. Bad settings throw `input_error`; whatever else goes wrong is in the result.
inline void run_case(const executor_source& open, const std::function<void(executor&)>& measure,
                     const std::function<void()>& release, const case_request& request,
                     case_result& result) {
  validate(request.settings);
  result.timer = request.timer ? request.timer->name : "";
  result.host = host_name();
  std::unique_ptr<executor> on;
  attempt(result, [&] {
    request.enter("prepare", result);
    on = open();
    measure(*on);
  });

  const std::string failed_in = result.status == status::failed ? result.step : "";
  attempt(result, [&] {
    request.enter("clean-up", result);
    const auto destroy = [&] {
      release();
      if (request.destroy_workload) request.destroy_workload();
    };
    on ? on->clean_up(destroy, static_cast<bool>(request.destroy_workload)) : destroy();
  });
  if (result.status != status::failed || !failed_in.empty()) result.step = failed_in;
}

/// The same for a subject that is there before its case begins.
inline void run_case(const executor_source& open, subject& measured, const case_request& request,
                     case_result& result) {
  run_case(
      open, [&](executor& on) { measure_subject(on, measured, request, result); },
      [&] { measured.release(); }, request, result);
}

}  // namespace tare::detail
