#pragma once

// The four steps of a measurement, in order.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/measure/admission.hpp>
#include <tare/measure/kernel_time.hpp>
#include <tare/measure/life_cycle.hpp>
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

struct case_request {
  job& subject;
  const memory_choice& memory;
  const timer_request& timer;
  const tare::settings& settings;
  /// Told the name of the current step, whenever the case gets on.
  std::function<void(std::string_view)> on_progress = [](std::string_view) {};
};

class case_run {
 public:
  /// `named` holds the workload's name and its axes.
  case_run(session& shared, const case_request& request, case_result named)
      : session_(shared), request_(request), result_(std::move(named)) {
    result_.memory = request.memory.name;
    result_.timer = request.timer ? request.timer->name : "";
    result_.host = host_name();
    result_.debug_build = traits().code.debug;
  }

  /// Whatever goes wrong is in the result: this does not throw.
  case_result measure() && {
    case_result stopped;
    try {
      run_steps();
      result_.step.clear();
      return std::move(result_);
    } catch (const skipped_case& why) {
      stopped = {.status = status::skipped, .reason = why.what()};
    } catch (const std::exception& why) {
      stopped = {.status = status::failed, .reason = why.what(), .step = result_.step};
    } catch (...) {
      stopped = {.status = status::failed, .reason = "unknown exception", .step = result_.step};
    }
    // No figure of a case that did not finish can be trusted.
    for (const auto name : {&case_result::workload, &case_result::memory, &case_result::timer,
                            &case_result::host, &case_result::device}) {
      stopped.*name = result_.*name;
    }
    stopped.axes = result_.axes;
    return stopped;
  }

 private:
  [[nodiscard]] const job_traits& traits() const { return request_.subject.traits(); }

  void enter(const char* step) {
    result_.step = step;
    beat_();
  }

  void run_steps() {
    enter("prepare");
    gpu* const device = open_device();
    const auto plans = request_.subject.prepare(device != nullptr ? &device->info() : nullptr);
    result_.work = request_.subject.work();
    dataset& data = admit(plans);

    std::vector<std::size_t> sizes;
    for (const auto& plan : plans) {
      if (is_placed(plan)) sizes.push_back(plan.bytes);
    }
    const stopwatch clock;
    const auto place = request_.memory.make();
    const case_setup setup{request_.subject, plans, data, *place, device, request_.memory.async};
    place->reserve(sizes, setup.stream());
    setup.wait();
    if (!sizes.empty()) result_.setup_time = clock.elapsed();

    const value_list reported = measure_resident(setup);
    if (request_.settings.life_cycle && traits().life_cycle && !sizes.empty()) {
      enter("life cycle");
      result_.phases = time_life_cycle(setup, request_.settings, beat_);
    }
    for (const auto& figure : reported) result_.values.push_back({figure.name, scaled(figure)});
  }

  gpu* open_device() {
    if (request_.memory.on_host) {
      if (!traits().has_reference) skip("this workload has no reference to run on the CPU");
      if (request_.timer && request_.timer->name != wall_timer::name) {
        skip("only the wall timer can time the host policy");
      }
      result_.timer = wall_timer::name;
      return nullptr;
    }
    gpu& device = session_.device(*traits().code.kernels);
    result_.device = device.info().uuid;
    result_.peak_bytes_per_second = device.info().peak_bytes_per_second;
    result_.peak_flops = device.info().peak_flops;
    require_support(request_.memory, traits(), device.info());
    return &device;
  }

  /// Skips the case unless it fits in memory, and then makes its inputs if they are not there.
  dataset& admit(const std::vector<buffer_plan>& plans) {
    std::string key = result_.workload;
    for (const auto& axis : result_.axes) key += axis.tuning ? "" : "\n" + to_text(axis);
    for (const auto& plan : plans)
      key += is_placed(plan) ? "\n" + std::to_string(plan.bytes) : "\n";

    footprint need = buffer_need(request_.memory, plans);
    if (!session_.holds(key)) {
      session_.drop_data();
      need.host += dataset::need(request_.subject, plans);
    }
    if (need.device > 0) require_room("device", need.device, free_device_memory());
    if (need.host > 0) require_room("host", need.host, free_host_memory());
    return session_.data(key, plans);
  }

  /// Steps 1 to 3 and the passes, on one set of allocations. Returns what the workload reports.
  value_list measure_resident(const case_setup& setup) {
    placed_buffers buffers(setup);
    buffers.fill();
    buffers.to_device();
    buffers.keep_originals();
    const auto restore = [&] {
      buffers.restore();
      if (setup.device != nullptr) setup.subject.reset(setup.device->launch());
    };
    const cache_state cache = traits().warm_cache ? cache_state::warm : request_.settings.cache;
    const resident_case subject{setup.device, restore, buffers.bind(), cache};

    enter("first call");
    body_facts facts = first_call(subject);
    result_.first_call = facts.first_call;

    enter("check");
    if (setup.device == nullptr) buffers.fill();
    buffers.poison(false);
    checked_run(subject, facts);
    buffers.to_host();
    inspect_untraced(subject, facts);
    result_.verified = setup.data.check(setup.subject, setup.plans, buffers.host());
    value_list reported = setup.subject.values(setup.data.inputs(), buffers.host());
    buffers.poison(false);  // which brings managed outputs back to the device

    if (request_.settings.kernel) {
      enter("kernel time");
      time_kernel(subject, facts);
    } else {
      result_.timer = wall_timer::name;
    }
    for (const auto& extra : request_.settings.passes) {
      enter("extra pass");
      extra(subject, result_);
    }
    return reported;
  }

  void time_kernel(const resident_case& subject, const body_facts& facts) {
    stats::stopping_goal goal{request_.settings.precision, wall_timer::resolution,
                              request_.settings.budget};
    if (subject.device == nullptr) {
      const stopwatch clock;
      result_.kernel = time_on_host(subject, facts, goal, beat_);
      result_.sampling_time = clock.elapsed();
      return;
    }
    const timer_choice timer = timer_for(request_.timer, facts);
    result_.timer = timer.name;
    goal.resolution = timer.resolution;
    try {
      const double floor = timer_floor(*subject.device, timer, subject.cache);
      const stopwatch clock;
      result_.kernel.emplace(time_on_device(subject, facts, timer, goal, beat_)).floor = floor;
      result_.sampling_time = clock.elapsed();
    } catch (const cupti::error& why) {
      if (facts.launches) throw;
      skip("the " + timer.name + " timer needs CUPTI: " + why.what());
    }
  }

  [[nodiscard]] std::optional<double> scaled(const reported_value& figure) const {
    if (figure.reported == reported_value::scale::as_is) return figure.amount;
    if (!result_.kernel) return std::nullopt;
    const double rate = figure.amount / result_.kernel->median;
    return figure.reported == reported_value::scale::per_second ? rate : 1 / rate;
  }

  session& session_;
  const case_request& request_;
  case_result result_;
  heartbeat beat_ = [this] { request_.on_progress(result_.step); };
};

inline case_result measure_case(session& shared, const case_request& request, case_result named) {
  validate(request.settings);
  return case_run(shared, request, std::move(named)).measure();
}

}  // namespace tare::detail
