#pragma once

// A workload's case: its buffers, placed by a memory policy, through the four steps.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include <tare/measure/admission.hpp>
#include <tare/measure/case_steps.hpp>
#include <tare/measure/life_cycle.hpp>

namespace tare::detail {

struct case_request {
  job& subject;
  const memory_choice& memory;
  const timer_request& timer;
  const tare::settings& settings;
  progress_sink on_progress{};
};

class case_run {
 public:
  case_run(session& shared, const case_request& request, case_result& result)
      : session_(shared),
        request_(request),
        result_(result),
        steps_(result, traits().code, request.timer, request.settings, request.on_progress) {}

  void measure() {
    result_.memory = request_.memory.name;
    steps_.take([this] { run_steps(); });
  }

 private:
  [[nodiscard]] const job_traits& traits() const { return request_.subject.traits(); }

  void run_steps() {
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
      steps_.enter("life cycle");
      result_.phases = time_life_cycle(setup, request_.settings, steps_.beat());
    }
    for (const auto& figure : reported) result_.values.push_back({figure.name, scaled(figure)});
  }

  gpu* open_device() {
    if (request_.memory.on_host) {
      if (!traits().has_reference) skip("this workload has no reference to run on the CPU");
      if (request_.timer && request_.timer->name != wall_timer::name) {
        skip("only the wall timer can time the host policy");
      }
      return nullptr;
    }
    gpu& device = steps_.open_gpu(session_);
    require_support(request_.memory, traits(), device.info());
    return &device;
  }

  /// Skips the case unless it fits in memory, and then makes its inputs if they are not there.
  dataset& admit(const std::vector<buffer_plan>& plans) {
    // By type, since two workloads may have one name.
    std::string key = std::to_string(reinterpret_cast<std::uintptr_t>(&typeid(request_.subject)));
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
    const cache_state cache = traits().warm_cache ? cache_state::warm : request_.settings.cache;
    const resident_case subject{setup.device, [&] { buffers.restore(); }, buffers.bind(), cache};
    body_facts facts = steps_.call_first(subject);

    buffers.poison(false);
    checked_run(subject, facts);
    buffers.to_host();
    inspect_untraced(subject, facts);
    result_.verified = setup.data.check(setup.subject, setup.plans, buffers.host());
    value_list reported = setup.subject.values(setup.data.inputs(), buffers.host());
    buffers.poison(false);  // which brings managed outputs back to the device

    steps_.sample(subject, facts);
    return reported;
  }

  [[nodiscard]] std::optional<double> scaled(const reported_value& figure) const {
    if (figure.reported == reported_value::scale::as_is) return figure.amount;
    if (!result_.kernel) return std::nullopt;
    const double rate = figure.amount / result_.kernel->median;
    return figure.reported == reported_value::scale::per_second ? rate : 1 / rate;
  }

  session& session_;
  const case_request& request_;
  case_result& result_;
  case_steps steps_;
};

/// `result` comes in with the workload's name and its axes.
inline case_result measure_case(session& shared, const case_request& request, case_result result) {
  case_run(shared, request, result).measure();
  return result;
}

}  // namespace tare::detail
