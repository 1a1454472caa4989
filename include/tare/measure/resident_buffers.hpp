#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <tare/measure/run_check.hpp>

namespace tare::detail {

/// The one set of buffers on which a case is checked and sampled. It learns from their fingerprints
/// which of them `set_up` and the body write.
class resident_buffers {
 public:
  /// `uses` has an entry for each buffer, and is filled in.
  resident_buffers(const case_setup& setup, placement& place, std::size_t guard,
                   std::vector<buffer_use>& uses, run_check& runs)
      : setup_(setup), uses_(uses), runs_(runs), buffers_(setup, place, guard) {
    buffers_.fill();
    buffers_.to_device();
    start_.poison(false);
    const fingerprints poisoned = take_fingerprints();
    body_ = setup.on.bind(setup.subject, setup.async, buffers_.device());
    at_start_ = take_fingerprints();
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
    resident_case resident{.reset =
                               [this] {
                                 if (std::exchange(used_, true)) start_.restore();
                               },
                           .run = [this] { body_(); },
                           .check = [this] { runs_.check(buffers_, start_); },
                           .cache = cache,
                           .keeps_data = setup_.subject.traits().has_state};
    if (!start_.refill().empty()) resident.refill = [this] { setup_.on.write(start_.refill()); };
    return resident;
  }

  /// Throws unless the first run was right, and leaves its outputs on the host. Returns whether it
  /// changed any of them.
  bool check_first_run() {
    const fingerprints outputs = runs_.examine(buffers_, start_);
    const fingerprints now = take_fingerprints();
    require_inputs_unchanged(now);
    bool changed = false;
    for (std::size_t index = 0; index < uses_.size(); ++index) {
      const bool is_output = setup_.plans[index].is_output();
      uses_[index].body_writes = is_output || now[index] != at_start_[index];
      changed = changed || (is_output && now[index] != at_start_[index]);
    }
    start_.trim_copies();
    buffers_.to_host();
    runs_.judge_on_host(buffers_, outputs);
    return changed;
  }

  [[nodiscard]] bool has_tried_all_poison() const { return start_.has_tried_all_poison(); }

  /// After the last run. Throws if an input has changed. Returns the name of a `scratch` buffer
  /// that has, although the first run left it alone and so it was not restored; or "".
  [[nodiscard]] std::string check_unwritten() const {
    const fingerprints now = take_fingerprints();
    require_inputs_unchanged(now);
    for (std::size_t index = 0; index < uses_.size(); ++index) {
      if (!uses_[index].body_writes && now[index] != at_start_[index]) {
        return setup_.plans[index].name;
      }
    }
    return "";
  }

 private:
  [[nodiscard]] fingerprints take_fingerprints() const {
    std::vector<byte_range> ranges;
    for (std::size_t index = 0; index < uses_.size(); ++index) {
      ranges.push_back({buffers_.device()[index], setup_.plans[index].bytes});
    }
    return setup_.on.fingerprints(ranges);
  }

  void require_inputs_unchanged(const fingerprints& now) const {
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      if (plan.role != role::in || now[index] == at_start_[index]) return;
      fail("the body changed " + plan.name +
           ", which is declared with tare::in; if it is meant to, declare it with tare::inout");
    });
  }

  const case_setup& setup_;
  std::vector<buffer_use>& uses_;
  run_check& runs_;
  placed_buffers buffers_;
  starting_state start_{setup_, buffers_, uses_};
  std::function<void()> body_;
  fingerprints at_start_;
  bool used_ = false;
};

}  // namespace tare::detail
