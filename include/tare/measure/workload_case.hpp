#pragma once

// The case of a workload: its buffers, placed by a memory policy and checked after every run.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include <tare/measure/case_series.hpp>
#include <tare/measure/device_workspace.hpp>
#include <tare/measure/host_executor.hpp>
#include <tare/measure/host_workspace.hpp>
#include <tare/measure/life_cycle.hpp>
#include <tare/measure/resident_buffers.hpp>
#include <tare/measure/steps.hpp>

namespace tare::detail {

class workload_subject final : public subject {
 public:
  workload_subject(case_series& shared, job& workload, const memory_choice& memory,
                   const case_request& request)
      : series_(shared),
        job_(workload),
        memory_(memory),
        asked_(request.settings),
        problem_(request.problem) {}

  resident_case make_resident(executor& /*on*/, case_result& result) override {
    start_host_threads();
    workspace& on = open_workspace();
    plans_ = on.prepare(job_, memory_);
    result.work = job_.work();
    const judged_job work{job_, plans_, {job_.traits(), memory_.on_host, has_life_cycle()}};
    for (buffer_plan& plan : plans_) {
      if (!plan.counter.empty()) require_exact_counter(plan);
      plan.device_only = memory_.plain_device_side && !work.method.travels(plan);
    }
    const std::string key = data_key(work.method, result);
    kept_ = series_.keep(asked_.turn ? kept_key(key) : "");
    setup_.emplace(case_setup{work, admit(work, key), on, memory_.async});
    runs_.emplace(*setup_, kept_ != nullptr ? &kept_->outputs : nullptr);
    uses_.resize(plans_.size());
    // The sanitizer finds more than guard bands do, but only outside an allocation.
    const buffer_layout layout{true, attached_tool() == nvidia_tool::sanitizer ? 0 : guard_bytes};
    if (kept_ != nullptr) place_ = kept_->place;
    if (!place_) open_placement(layout, result);
    if (kept_ != nullptr) kept_->place = place_;
    resident_.emplace(*setup_, *place_, layout, uses_, *runs_, kept_);
    return resident_->as_case(job_.traits().warm_cache ? cache_state::warm : asked_.cache);
  }

  void check_first_run() override {
    const bool changed = resident_->check_first_run();
    reported_ = job_.values(resident_->outcome());
    if (!has_check()) return;
    doubt_ = setup_->on.blind_spot(job_.traits());
    if (doubt_.empty()) doubt_ = setup_->data.blind_spot(*setup_, resident_->host());
    if (doubt_.empty() && !changed)
      doubt_ = resident_->preparer() + " leaves the right answer in the outputs";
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
    if (kept_ != nullptr) resident_->restore();
    resident_.reset();
    place_.reset();
  }

  void time_life_cycle(const heartbeat& beat, case_result& result) override {
    if (!has_life_cycle()) return;
    open_placement({}, result);
    result.phases = median_life_cycle({*setup_, *place_, uses_, *runs_}, asked_, beat);
  }

  void conclude(case_result& result) override {
    for (const auto& figure : reported_)
      result.values.push_back({figure.name, scaled(figure, result), unit_of(figure)});
    if (asked_.turn) result.setup_time.reset();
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

  workspace& open_workspace() {
    if (memory_.on_host) return host_;
    return device_.emplace(series_.device(*job_.traits().code.kernels));
  }

  [[nodiscard]] bool has_check() const { return setup_->method.exists(); }

  [[nodiscard]] bool has_life_cycle() const {
    const auto is_placed = [](const buffer_plan& plan) { return plan.is_placed(); };
    return asked_.life_cycle && !asked_.once && job_.traits().life_cycle &&
           std::any_of(plans_.begin(), plans_.end(), is_placed);
  }

  /// With a tolerance, the body's count and the reference's could name different elements.
  void require_exact_counter(const buffer_plan& counted) const {
    const buffer_plan& counter = plans_[find_counter(plans_, counted)];
    if (counter.allowed && counter.allowed->absolute + counter.allowed->relative > 0) {
      fail(counter.name + " counts " + counted.name + ", so it cannot have a tolerance");
    }
  }

  /// The same for cases that can share a dataset.
  [[nodiscard]] std::string data_key(const check_method& method, const case_result& result) const {
    // By the type's address, since two types may have one name.
    const auto number = [](const std::type_info& type) {
      return std::to_string(reinterpret_cast<std::uintptr_t>(&type));
    };
    std::string key = problem_.empty() ? number(typeid(job_)) : problem_;
    key += " " + std::to_string(static_cast<int>(method.by));
    if (method.on_device) key += " " + result.device;
    for (const auto& axis : result.axes) key += axis.tuning ? "" : "\n" + to_text(axis);
    for (const auto& plan : plans_) {
      key += "\n";
      if (plan.role == role::scratch) continue;
      key += number(*plan.type) + " " + std::to_string(static_cast<int>(plan.role)) + " " +
             std::to_string(plan.bytes) + (plan.made_on_device() ? " device " : " ") + plan.counter;
      if (!plan.allowed) continue;
      key += " " + text::exact(plan.allowed->absolute) + " " + text::exact(plan.allowed->relative);
    }
    return key;
  }

  /// The same for cases that can also share their buffers.
  [[nodiscard]] std::string kept_key(const std::string& data) const {
    std::string key = data + "\n" + memory_.name + " ";
    for (const auto& plan : plans_) key += plan.device_only ? 'd' : 'h';
    return key;
  }

  /// Skips the case unless it fits in memory, and then makes its inputs if they are not there.
  dataset& admit(const judged_job& work, const std::string& key) {
    if (kept_ != nullptr && !kept_->blocks.empty()) return series_.data(key, plans_);
    footprint need = buffer_need(memory_, plans_, has_life_cycle());
    if (!series_.holds(key)) {
      series_.drop_data();
      const footprint data = dataset::need(work);
      need = {need.host + data.host, need.device + data.device};
    }
    require_room(need);
    return series_.data(key, plans_);
  }

  /// A policy's pools are made for the sizes that it is then asked for, so the resident buffers and
  /// the life cycles each have their own.
  void open_placement(const buffer_layout& layout, case_result& result) {
    const stopwatch clock;
    place_ = memory_.make();
    std::vector<std::size_t> sizes;
    std::vector<memory> held;
    setup_->for_each_buffer([&](const buffer_plan& plan, std::size_t /*index*/) {
      if (layout.has_host_side(plan)) {
        sizes.push_back(layout.bytes(plan));
      } else if (memory_.own_scratch) {
        held.push_back(place_->allocate_scratch(layout.bytes(plan), setup_->on.stream()));
      }
    });
    place_->reserve(sizes, setup_->on.stream());
    const bool any = !sizes.empty() || !held.empty();
    held.clear();
    setup_->on.wait();
    if (any) result.setup_time = clock.elapsed();
  }

  static std::string unit_of(const reported_value& figure) {
    if (!figure.unit.empty() || figure.reported == reported_value::scale::as_is) return figure.unit;
    return figure.reported == reported_value::scale::per_second ? "/s" : "s";
  }

  static std::optional<double> scaled(const reported_value& figure, const case_result& result) {
    if (figure.reported == reported_value::scale::as_is) return figure.amount;
    if (!result.kernel) return std::nullopt;
    const double rate = figure.amount / result.kernel->median;
    return figure.reported == reported_value::scale::per_second ? rate : 1 / rate;
  }

  case_series& series_;
  job& job_;
  const memory_choice& memory_;
  const settings& asked_;
  const std::string& problem_;
  host_workspace host_;
  std::optional<device_workspace> device_;
  std::vector<buffer_plan> plans_;
  std::vector<buffer_use> uses_;
  std::optional<case_setup> setup_;
  std::optional<run_check> runs_;
  kept_data* kept_ = nullptr;
  std::shared_ptr<placement> place_;
  std::optional<resident_buffers> resident_;
  value_list reported_;
  std::string doubt_;  // why the checks that passed do not verify the case
};

/// `result` comes in with the workload's name and its axes.
inline case_result measure_case(case_series& shared, job& workload, const memory_choice& memory,
                                const case_request& request, case_result result) {
  const compiled_code code = workload.traits().code;
  result.memory = memory.name;
  result.on_host = memory.on_host;
  result.debug_build = code.debug;
  const auto open = [&]() -> std::unique_ptr<executor> {
    if (memory.on_host) return std::make_unique<host_executor>(request.timer);
    return std::make_unique<device_executor>(shared, *code.kernels, result);
  };
  workload_subject measured(shared, workload, memory, request);
  run_case(open, measured, request, result);
  return result;
}

}  // namespace tare::detail
