#pragma once

#include <poll.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/caveats.hpp>
#include <tare/sweep/case_source.hpp>
#include <tare/sweep/interruption.hpp>
#include <tare/sweep/worker_handle.hpp>

namespace tare::detail {

/// One worker for each GPU, fed from one source. This process itself makes no CUDA call.
class worker_pool {
 public:
  /// Starts the workers, and does not wait for them.
  worker_pool(std::vector<std::string> command, device_choice devices, time_limit timeout)
      : command_(std::move(command)), devices_(std::move(devices)), timeout_(timeout) {
    if (devices_.listed.empty()) add_seat(devices_.first());
    for (const int device : devices_.listed) add_seat(device);
  }

  /// Waits until every worker has its device. The site lists them all.
  site meet() {
    wait_for_all();
    site all = welcome(seats_.front());
    for (int device = 1; devices_.all && device < all.gpus; ++device) add_seat(device);
    wait_for_all();
    for (seat& each : seats_) add_devices(all.context, welcome(each).context.devices);
    return all;
  }

  /// Throws if it is interrupted, or if no worker can be started for the cases that are left.
  void run(case_source& source, const sweep_events& events) {
    const interruption watching{};
    const task work{source, events};
    while (interruption::caught() == 0) {
      for (seat& each : seats_) feed(each, work);
      if (std::ranges::all_of(seats_, [](const seat& each) { return each.cases.empty(); })) break;
      listen();
      for (seat& each : seats_) collect(each, work);
    }
    if (interruption::caught() != 0) fail("interrupted");
    if (!source.done()) fail("no worker is left");
  }

  void dismiss() {
    for (seat& each : seats_) {
      if (each.staff) each.staff->dismiss();
    }
    wait_for_all();
  }

 private:
  /// The place of a worker, which a new one takes after a fault.
  struct seat {
    std::optional<int> device;
    std::unique_ptr<worker_handle> staff;
    std::string uuid{};
    std::deque<case_order> cases{};  ///< the first is the one that runs
    bool closed = false;
  };

  struct task {
    case_source& source;
    const sweep_events& events;
  };

  static std::string uuid_of(const site& here) {
    return here.context.devices.empty() ? "" : here.context.devices.front().uuid;
  }

  [[nodiscard]] std::unique_ptr<worker_handle> hire(std::optional<int> device) const {
    return std::make_unique<worker_handle>(command_, device, timeout_);
  }

  [[nodiscard]] runner_id id_of(const seat& place) const {
    return {static_cast<std::size_t>(&place - seats_.data()), place.device};
  }

  void add_seat(std::optional<int> device) { seats_.push_back({device, hire(device)}); }

  site welcome(seat& place) const {
    const auto& here = place.staff->greeting();
    if (!here) fail("cannot start a worker: " + place.staff->fault());
    devices_.require_found(*here, place.device);
    place.uuid = uuid_of(*here);
    return *here;
  }

  void wait_for_all() {
    const auto busy = [](const seat& each) { return each.staff && each.staff->busy(); };
    while (std::ranges::any_of(seats_, busy)) listen();
  }

  /// Waits for any worker to speak, for a tick at most. Time counts only tick by tick, so that a
  /// sweep which was suspended does not time out when it wakes.
  void listen() {
    constexpr int tick_ms = 100;
    std::vector<pollfd> watched;
    for (const seat& each : seats_)
      watched.push_back(each.staff ? each.staff->watch() : pollfd{-1});
    const stopwatch clock;
    poll(watched.data(), watched.size(), tick_ms);
    const double waited = std::min(clock.elapsed(), 2e-3 * tick_ms);
    for (std::size_t index = 0; index < seats_.size(); ++index) {
      if (seats_[index].staff) seats_[index].staff->update(watched[index], waited);
    }
  }

  void feed(seat& place, const task& work) const {
    if (place.cases.empty() && !place.closed) place.cases = work.source.take(id_of(place));
    if (place.cases.empty()) return;
    if (!place.staff) place.staff = hire(place.device);
    if (place.staff->busy()) return;
    work.events.started(place.cases.front().index);
    place.staff->order(place.cases.front());
  }

  void collect(seat& place, const task& work) const {
    if (!place.staff) return;
    worker_handle& staff = *place.staff;
    std::optional<case_result> result = staff.take_result();
    if (staff.was_stopped()) {
      // Ctrl-C and schedulers signal the parent too, perhaps a little later. Then the case has not
      // failed: it has not run.
      constexpr int grace_ms = 250;
      if (interruption::caught() == 0) poll(nullptr, 0, grace_ms);
      if (interruption::caught() != 0) return;
    }
    const bool lost = !staff.fault().empty();
    if (staff.greeting() ? uuid_of(*staff.greeting()) != place.uuid : lost) {
      close(place, work);
      return;
    }
    work.events.loaded(staff.take_libraries());
    if (!place.cases.empty() && (result || lost)) {
      const case_order order = place.cases.front();
      place.cases.pop_front();
      if (!result) result = lost_case(order, place, work);
      if (lost) work.events.trouble(case_name(*result) + ": " + report::status_text(*result));
      // A worker that is given a device makes its context before it greets. So a GPU that stays
      // broken closes the seat, and does not fail every case that is left.
      if (lost && on_gpu(order.index, place, work)) {
        place.device = staff.greeting()->context.devices.front().index;
      }
      work.source.tell(id_of(place), order, std::move(*result));
    }
    if (lost) place.staff.reset();
  }

  /// A new worker did not get the GPU of the old one. Its cases are left to the others.
  void close(seat& place, const task& work) const {
    const auto& here = place.staff->greeting();
    const std::string cause = here ? here->absence : place.staff->fault();
    work.events.trouble("cannot start a new worker" +
                        (place.uuid.empty() ? "" : " on " + place.uuid) + ": " +
                        (cause.empty() ? "the GPUs have changed" : cause));
    work.source.give_back(id_of(place), place.cases);
    place = {.closed = true};
  }

  static bool on_gpu(std::size_t index, const seat& place, const task& work) {
    return !place.uuid.empty() && !work.source.cases().memory(index).on_host;
  }

  static case_result lost_case(const case_order& order, const seat& place, const task& work) {
    case_result result = work.source.cases().named(order.index);
    result.status = status::failed;
    result.reason = place.staff->fault();
    result.step = place.staff->step();
    result.timer = order.timer;
    result.host = host_name();
    if (on_gpu(order.index, place, work)) result.device = place.uuid;
    return result;
  }

  std::vector<std::string> command_;
  device_choice devices_;
  time_limit timeout_;
  std::vector<seat> seats_;
};

}  // namespace tare::detail
