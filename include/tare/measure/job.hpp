#pragma once

// A workload with its type erased. `run` is instantiated here, once for each staging, so policies
// and timers do not multiply the build.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <tare/cuda/launch.hpp>
#include <tare/measure/compiled_code.hpp>
#include <tare/measure/workload.hpp>
#include <tare/result/case_result.hpp>

namespace tare::detail {

struct job_traits {
  bool staged = false;
  bool has_reference = false;
  bool has_device_reference = false;
  bool has_verify = false;
  bool compares_on_device = false;             ///< with the answer of `reference_on_device`
  outcome_set host_reads = outcome_set::none;  ///< through `verify` and `values`
  bool values_read_outputs = false;
  bool has_state = false;  ///< `set_up` returns something
  bool life_cycle = true;
  bool warm_cache = false;
  compiled_code code;
};

/// A workload's members, bound to one set of buffers.
struct bound_body {
  std::function<void()> run;
  std::function<void()> reset{};  ///< empty if the workload has none
};

class job {
 public:
  explicit job(const job_traits& traits) : traits_(traits) {}
  job(const job&) = delete;
  job& operator=(const job&) = delete;
  virtual ~job() = default;

  [[nodiscard]] const job_traits& traits() const { return traits_; }

  /// The workload object, for setting its axes.
  virtual void* parameters() = 0;
  /// Comes before all that follows. `device` is null under `host`.
  virtual std::vector<buffer_plan> prepare(const device_info* device) = 0;
  virtual tare::work work() = 0;
  /// Does the device-side set-up, and returns the body that runs on these buffers.
  virtual bound_body bind(const launch& where, bool async, const pointers& device) = 0;
  virtual void reference(const pointers& host) = 0;
  virtual void reference_on_device(const launch& where, const pointers& device) = 0;
  virtual void verify(const host_outcome& seen) = 0;
  virtual tare::value_list values(const host_outcome& seen) = 0;

 private:
  job_traits traits_;
};

template <workload W>
class job_of final : public job {
  using members = judging_members<W>;
  using judge = std::conditional_t<members::has_device_reference && !members::has_verify,
                                   typename buffers_of<W>::judge, host_site>;

 public:
  job_of(W subject, const compiled_code& code)
      : job(job_traits{.staged = staged_workload<W>,
                       .has_reference = members::has_reference,
                       .has_device_reference = members::has_device_reference,
                       .has_verify = members::has_verify,
                       .compares_on_device = !std::same_as<judge, host_site>,
                       .host_reads = std::max(members::verify_takes(), members::values_take()),
                       .values_read_outputs = members::values_take() != outcome_set::none,
                       .has_state = !entry_points<W>::stateless,
                       .life_cycle = !requires { requires !W::life_cycle; },
                       .warm_cache = requires { requires W::warm_cache; },
                       .code = code}),
        workload_(std::move(subject)) {}

  void* parameters() override { return &workload_; }

  std::vector<buffer_plan> prepare(const device_info* device) override {
    if constexpr (declares_prepare<W>) {
      if (!prepared_) workload_.prepare();
      prepared_ = true;
    }
    if constexpr (declares_prepare_device<W, std::tuple<const device_info&>>) {
      if (device != nullptr && !device_prepared_) workload_.prepare_device(*device);
      device_prepared_ = device_prepared_ || device != nullptr;
    }
    buffers_ = declare_buffers(workload_);
    return buffers_.template plans<judge>();
  }

  tare::work work() override {
    if constexpr (declares_work<W>) {
      return workload_.work();
    } else {
      return {};
    }
  }

  bound_body bind(const launch& where, bool async, const pointers& device) override {
    if constexpr (staged_workload<W>) {
      return async ? bind_to(staged_launch<async_copies>(where), device)
                   : bind_to(staged_launch<plain_loads>(where), device);
    } else {
      return bind_to(where, device);
    }
  }

  void reference(const pointers& host) override {
    if constexpr (members::has_reference) {
      std::apply([&](auto... spans) { workload_.reference(spans...); },
                 buffers_.for_reference(host));
    }
  }

  void reference_on_device(const launch& where, const pointers& device) override {
    if constexpr (members::has_device_reference) {
      std::apply([&](auto... spans) { workload_.reference_on_device(where, spans...); },
                 buffers_.for_reference(device));
    }
  }

  void verify(const host_outcome& seen) override {
    if constexpr (members::has_verify) {
      std::apply([&](auto... each) { workload_.verify(each...); },
                 buffers_.template outcomes<members::verify_takes()>(seen));
    }
  }

  tare::value_list values(const host_outcome& seen) override {
    if constexpr (members::has_values) {
      return std::apply([&](auto... each) -> tare::value_list { return workload_.values(each...); },
                        buffers_.template outcomes<members::values_take()>(seen));
    } else {
      return {};
    }
  }

 private:
  template <std::derived_from<launch> Launch>
  bound_body bind_to(const Launch& where, const pointers& device) {
    using entry = entry_points<W>;
    const auto spans = buffers_.for_run(device);
    const auto set_up = [&](auto... each) { return entry::set_up(workload_, where, each...); };
    // Made in place, so that a state need not be movable.
    const std::shared_ptr<typename entry::state> kept(new auto(std::apply(set_up, spans)));
    bound_body body{[this, where, kept, spans] {
      std::apply([&](auto... each) { entry::run(workload_, where, *kept, each...); }, spans);
    }};
    if constexpr (entry::has_reset) {
      body.reset = [this, where, kept, spans] {
        std::apply([&](auto... each) { entry::reset(workload_, where, *kept, each...); }, spans);
      };
    }
    return body;
  }

  W workload_;
  buffers_of<W> buffers_;
  bool prepared_ = false;
  bool device_prepared_ = false;
};

}  // namespace tare::detail
