#pragma once

// The case of a workload: its buffers, placed by a memory policy and checked after every run.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include <tare/measure/host_executor.hpp>
#include <tare/measure/life_cycle.hpp>
#include <tare/measure/resident_buffers.hpp>
#include <tare/measure/steps.hpp>

namespace tare::detail {

class workload_subject final : public subject {
 public:
  workload_subject(session& shared, job& workload, const memory_choice& memory,
                   const settings& asked)
      : session_(shared), job_(workload), memory_(memory), asked_(asked) {}

  resident_case make_resident(executor& on, case_result& result) override {
    plans_ = on.prepare(job_, memory_);
    result.work = job_.work();
    setup_.emplace(case_setup{job_, plans_, admit(result.axes), on, memory_.async});
    runs_.emplace(*setup_);
    uses_.resize(plans_.size());
    // The sanitizer finds more than guard bands do, but only outside an allocation.
    const std::size_t guard = attached_tool() == nvidia_tool::sanitizer ? 0 : guard_bytes;
    open_placement(guard, result);
    resident_.emplace(*setup_, *place_, guard, uses_, *runs_);
    return resident_->as_case(job_.traits().warm_cache ? cache_state::warm : asked_.cache);
  }

  void check_first_run() override {
    const bool changed = resident_->check_first_run();
    reported_ = job_.values(setup_->data.inputs(), resident_->host());
    if (!has_check()) return;
    doubt_ = setup_->on.blind_spot(job_.traits());
    if (doubt_.empty()) doubt_ = setup_->data.blind_spot(job_, plans_, resident_->host());
    if (doubt_.empty() && !changed) doubt_ = "set_up leaves the right answer in the outputs";
  }

  void leave_resident(const resident_case& resident) override {
    while (has_check() && !resident_->has_tried_all_poison()) {
      resident.reset();
      resident.run();
      resident.wait();
      resident.check();
    }
    const std::string late = resident_->check_unwritten();
    if (doubt_.empty() && !late.empty()) {
      doubt_ = "a later run changed " + late + " where the first did not, so runs are not alike";
    }
    resident_.reset();
    place_.reset();
  }

  void time_life_cycle(const heartbeat& beat, case_result& result) override {
    if (!job_.traits().life_cycle || std::ranges::none_of(plans_, &buffer_plan::is_placed)) return;
    open_placement(0, result);
    result.phases = median_life_cycle({*setup_, *place_, uses_, *runs_}, asked_, beat);
  }

  void conclude(case_result& result) override {
    for (const auto& figure : reported_)
      result.values.push_back({figure.name, scaled(figure, result)});
    if (!doubt_.empty()) add_reason(result, not_verified + (": " + doubt_));
    result.verified = has_check() && doubt_.empty();
    if (!result.verified) return;
    result.checked_runs = runs_->checked_runs();
    result.worst_error = runs_->worst_error();
  }

  void release() override {
    resident_.reset();
    place_.reset();
    runs_.reset();
    plans_.clear();  // a buffer's generator may share what the workload owns
  }

 private:
  /// Wider than a block's or a row's overrun usually is, and a multiple of any alignment.
  static constexpr std::size_t guard_bytes = 16384;

  [[nodiscard]] bool has_check() const {
    return job_.traits().has_reference || job_.traits().has_verify;
  }

  /// Skips the case unless it fits in memory, and then makes its inputs if they are not there.
  dataset& admit(const std::vector<axis_setting>& axes) {
    // By type, since two workloads may have one name.
    std::string key = std::to_string(reinterpret_cast<std::uintptr_t>(&typeid(job_)));
    for (const auto& axis : axes) key += axis.tuning ? "" : "\n" + to_text(axis);
    for (const auto& plan : plans_) {
      key += "\n" + (plan.is_placed() ? std::to_string(plan.bytes) : "");
      if (!plan.allowed) continue;
      key += " " + text::exact(plan.allowed->absolute) + " " + text::exact(plan.allowed->relative);
    }

    footprint need = buffer_need(memory_, plans_);
    if (!session_.holds(key)) {
      session_.drop_data();
      need.host += dataset::need(job_, plans_);
    }
    if (need.device > 0) require_room("device", need.device, free_device_memory());
    if (need.host > 0) require_room("host", need.host, free_host_memory());
    return session_.data(key, plans_);
  }

  /// A policy's pools are made for the sizes that it is then asked for, so the resident buffers and
  /// the life cycles each have their own.
  void open_placement(std::size_t guard, case_result& result) {
    std::vector<std::size_t> sizes;
    for (const auto& plan : plans_) {
      if (plan.is_placed()) sizes.push_back(with_guards(plan, guard));
    }
    const stopwatch clock;
    place_ = memory_.make();
    place_->reserve(sizes, setup_->on.stream());
    setup_->on.wait();
    if (!sizes.empty()) result.setup_time = clock.elapsed();
  }

  static std::optional<double> scaled(const reported_value& figure, const case_result& result) {
    if (figure.reported == reported_value::scale::as_is) return figure.amount;
    if (!result.kernel) return std::nullopt;
    const double rate = figure.amount / result.kernel->median;
    return figure.reported == reported_value::scale::per_second ? rate : 1 / rate;
  }

  session& session_;
  job& job_;
  const memory_choice& memory_;
  const settings& asked_;
  std::vector<buffer_plan> plans_;
  std::vector<buffer_use> uses_;
  std::optional<case_setup> setup_;
  std::optional<run_check> runs_;
  std::unique_ptr<placement> place_;
  std::optional<resident_buffers> resident_;
  value_list reported_;
  std::string doubt_;  // why the checks that passed do not verify the case
};

/// `result` comes in with the workload's name and its axes.
inline case_result measure_case(session& shared, job& workload, const memory_choice& memory,
                                const case_request& request, case_result result) {
  const compiled_code code = workload.traits().code;
  result.memory = memory.name;
  result.debug_build = code.debug;
  const auto open = [&]() -> std::unique_ptr<executor> {
    if (memory.on_host) return std::make_unique<host_executor>(request.timer);
    return std::make_unique<device_executor>(shared, *code.kernels, result);
  };
  workload_subject measured(shared, workload, memory, request.settings);
  run_case(open, measured, request, result);
  return result;
}

}  // namespace tare::detail
