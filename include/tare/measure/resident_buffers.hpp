#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <tare/measure/run_check.hpp>
#include <tare/sampling/resident_case.hpp>

namespace tare::detail {

/// The one set of buffers on which a case is checked and sampled. It learns from their fingerprints
/// which of them `set_up` and the body write.
class resident_buffers {
 public:
  /// `uses` has an entry for each buffer, and is filled in. `kept` may be null.
  resident_buffers(const case_setup& setup, placement& place, const buffer_layout& layout,
                   std::vector<buffer_use>& uses, run_check& runs, kept_data* kept)
      : setup_(setup), uses_(uses), runs_(runs), buffers_(setup, place, layout, kept) {
    const fingerprints poisoned = load(kept);
    setup.data.draw_on(setup, setup.on, buffers_.device(), poisoned);
    body_ = setup.on.bind(setup.subject, setup.async, buffers_.device());
    at_start_ = before_body_ = take_fingerprints();
    for (std::size_t index = 0; index < uses.size(); ++index) {
      uses[index] = {.set_up_writes = at_start_[index] != poisoned[index],
                     .body_writes = setup.plans[index].role != role::in};
    }
    start_.keep_copies();
  }

  resident_buffers(const resident_buffers&) = delete;
  resident_buffers& operator=(const resident_buffers&) = delete;
  /// Before the workload's state goes, which queued work may be using.
  ~resident_buffers() { setup_.on.settle(); }

  [[nodiscard]] const pointers& host() const { return buffers_.host(); }

  /// It refers to this object.
  resident_case as_case(cache_state cache) {
    resident_case resident{.reset = [this] { reset(); },
                           .run = [this] { body_.run(); },
                           .check = [this] { runs_.check(buffers_, start_); },
                           .cache = cache,
                           .keeps_data = setup_.subject.traits().has_state};
    if (body_.reset || !start_.refill().empty()) {
      resident.refill = [this] {
        setup_.on.write(start_.refill());
        if (body_.reset) body_.reset();
      };
    }
    return resident;
  }

  /// Throws unless the first run was right, and leaves its outputs on the host if they are needed
  /// there. Returns whether the body changed any of them.
  bool check_first_run() {
    const fingerprints outputs = runs_.examine(buffers_, start_);
    const fingerprints now = take_fingerprints();
    require_inputs_unchanged(now, "the body");
    bool changed = false;
    for (std::size_t index = 0; index < uses_.size(); ++index) {
      const bool is_output = setup_.plans[index].is_output();
      uses_[index].body_writes =
          is_output || now[index] != at_start_[index] || before_body_[index] != at_start_[index];
      changed = changed || (is_output && now[index] != before_body_[index]);
    }
    start_.trim_copies();
    const bool known = runs_.passes_in_place(buffers_, outputs);
    on_host_ = setup_.method.host_needs_outputs() &&
               (!known || setup_.subject.traits().values_read_outputs);
    if (on_host_) buffers_.to_host();
    if (!known) runs_.judge(buffers_, outputs);
    return changed;
  }

  /// What `verify` and `values` see of the first run.
  [[nodiscard]] host_outcome outcome() const {
    if (!on_host_) return {setup_.data.inputs(), host(), {}};
    return setup_.data.outcome(setup_, host());
  }

  /// Leaves the inputs as the next variant of a search needs them.
  void restore() { start_.restore(); }

  /// The last member that changed any buffer before the first run.
  [[nodiscard]] std::string preparer() const {
    return before_body_ == at_start_ ? "set_up" : "reset";
  }

  [[nodiscard]] bool has_tried_all_poison() const { return start_.has_tried_all_poison(); }

  /// After the last run. Throws if an input has changed. Returns the name of a `scratch` buffer
  /// that has, although the first run left it alone and so it was not restored; or "".
  [[nodiscard]] std::string check_unwritten() const {
    const fingerprints now = take_fingerprints();
    require_inputs_unchanged(now, "the body");
    for (std::size_t index = 0; index < uses_.size(); ++index) {
      if (!uses_[index].body_writes && now[index] != at_start_[index]) {
        return setup_.plans[index].name;
      }
    }
    return "";
  }

 private:
  /// Puts the inputs and the poison in the buffers, and returns their fingerprints. Inputs that an
  /// earlier variant left as it found them stay.
  fingerprints load(kept_data* kept) {
    const auto of_inputs = [&](fingerprints all) {
      for (std::size_t index = 0; index < all.size(); ++index) {
        if (!setup_.plans[index].is_input()) all[index] = 0;
      }
      return all;
    };
    if (kept != nullptr && !kept->inputs.empty()) {
      start_.poison(false);
      if (fingerprints found = take_fingerprints(); of_inputs(found) == kept->inputs) return found;
    }
    buffers_.fill();
    buffers_.to_device();
    start_.poison(false);
    make_inputs_on_device();
    fingerprints found = take_fingerprints();
    // What fills an input on the device may give other values each time.
    if (kept != nullptr && std::exchange(kept->inputs, of_inputs(found)) != of_inputs(found)) {
      kept->outputs = {};
    }
    return found;
  }

  void make_inputs_on_device() const {
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      if (!plan.made_on_device()) return;
      setup_.on.on_device(
          [&](const launch& where) { plan.generate_on_device(where, buffers_.device()[index]); });
    });
  }

  void reset() {
    const bool first = !std::exchange(used_, true);
    if (!first) start_.restore();
    if (!body_.reset) return;
    body_.reset();
    if (!first) return;
    before_body_ = take_fingerprints();
    require_inputs_unchanged(before_body_, "reset");
  }

  [[nodiscard]] fingerprints take_fingerprints() const {
    std::vector<byte_range> ranges;
    for (std::size_t index = 0; index < uses_.size(); ++index) {
      ranges.push_back({buffers_.device()[index], setup_.plans[index].bytes});
    }
    return setup_.on.fingerprints(ranges);
  }

  void require_inputs_unchanged(const fingerprints& now, const std::string& writer) const {
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      if (plan.role != role::in || now[index] == at_start_[index]) return;
      fail(writer + " changed " + plan.name +
           ", which is declared with tare::in; if it is meant to, declare it with tare::inout");
    });
  }

  const case_setup& setup_;
  std::vector<buffer_use>& uses_;
  run_check& runs_;
  placed_buffers buffers_;
  starting_state start_{setup_, buffers_, uses_};
  bound_body body_;
  fingerprints at_start_;     // after set_up
  fingerprints before_body_;  // after the first reset
  bool used_ = false;
  bool on_host_ = false;  // the first run's outputs are
};

}  // namespace tare::detail
