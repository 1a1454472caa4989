#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/measure/blind_spots.hpp>
#include <tare/measure/check_method.hpp>
#include <tare/measure/kept_data.hpp>
#include <tare/measure/workspace.hpp>

namespace tare::detail {

/// A prepared workload, and how its outputs are judged.
struct judged_job {
  job& subject;
  const std::vector<buffer_plan>& plans;
  check_method method;
};

/// A case's inputs and what judges its outputs, made once for all policies. Inputs that are made on
/// the device are not kept there: each case makes them again, in its own buffers.
class dataset {
 public:
  dataset(std::string key, const std::vector<buffer_plan>& plans)
      : key_(std::move(key)), inputs_(plans.size()), input_blocks_(plans.size()) {
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].is_input() || plans[index].generate_on_device) continue;
      plans[index].generate(keep_input(index, plans[index].bytes));
    }
  }

  /// The memory that the set will take.
  static footprint need(const judged_job& work) {
    const check_method& method = work.method;
    footprint bytes;
    for (const auto& plan : work.plans) {
      if (plan.is_input() && (!plan.made_on_device() || method.host_needs_input(plan))) {
        bytes.host += plan.bytes;
      }
      if (!plan.is_output()) continue;
      if (method.by == check_method::judge::device_reference) bytes.device += plan.bytes;
      if (method.on_device && keeps_input(plan)) bytes.device += plan.bytes;
      // The reference's answer, or the poison that `verify` is tried on.
      const bool tried = method.by == check_method::judge::verify && plan.role == role::out;
      if (tried || (method.has_answer() && !method.on_device)) bytes.host += plan.bytes;
    }
    return bytes;
  }

  [[nodiscard]] const std::string& key() const { return key_; }
  /// On the host. One that is made on the device is null until the host has needed it.
  [[nodiscard]] const pointers& inputs() const { return inputs_; }
  /// The reference's answer for each output. Empty until it has been needed.
  [[nodiscard]] const std::vector<output_answer>& answer() const { return answer_; }

  /// Takes what it lacks from a case's buffers, which hold their inputs and have these
  /// fingerprints: copies for the host, and the answer of a reference that runs on the device.
  void draw_on(const judged_job& work, const workspace& on, const pointers& device,
               fingerprints found) {
    const std::vector<buffer_plan>& plans = work.plans;
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].made_on_device()) found[index] = 0;
    }
    // What fills an input may give other values each time.
    const bool other_values = std::exchange(made_, found) != found;
    if (other_values) forget_answer();
    for (std::size_t index = 0; index < plans.size(); ++index) {
      const buffer_plan& plan = plans[index];
      if (!plan.made_on_device()) continue;
      if (other_values) keep_input(index, 0);
      if (inputs_[index] != nullptr || !work.method.host_needs_input(plan)) continue;
      on.copy(keep_input(index, plan.bytes), device[index], plan.bytes);
    }
    if (work.method.by == check_method::judge::device_reference && answer_.empty()) {
      answer_on_device(work, on, device);
    }
  }

  /// Throws if the outputs among `actual` are wrong. They lie where the method judges them. Against
  /// a reference, returns their worst error as a share of the tolerance.
  std::optional<double> check(const judged_job& work, const pointers& actual) {
    if (work.method.by == check_method::judge::verify) work.subject.verify(outcome(work, actual));
    if (!work.method.has_answer()) return std::nullopt;
    if (answer_.empty()) answer_on_host(work);
    double worst = 0;
    // Counts come first, since a wrong one is the cause of whatever is wrong in what it counts.
    for (const bool counted : {false, true}) {
      for (std::size_t index = 0; index < work.plans.size(); ++index) {
        const buffer_plan& plan = work.plans[index];
        if (!plan.is_output() || plan.counter.empty() == counted) continue;
        worst = std::max(worst, answer_[index].require_match(plan, actual[index]));
      }
    }
    return worst;
  }

  /// Why passing `check` shows nothing, or "" if it does show something. `passed` are outputs that
  /// have just passed it.
  const std::string& blind_spot(const judged_job& work, const pointers& passed) {
    if (!blind_spot_) {
      blind_spot_ = blind_spot_of_verify(work.subject, work.plans, outcome(work, passed));
    }
    return *blind_spot_;
  }

  /// What `verify` and `values` see of a run that left `after` on the host.
  [[nodiscard]] host_outcome outcome(const judged_job& work, const pointers& after) const {
    if (!work.method.host_needs_outputs()) return {inputs_, after, {}};
    return {inputs_, after, valid_counts(work.plans, after, copy_bytes)};
  }

 private:
  /// The default tolerance of reals follows what an `inout` buffer held.
  static bool keeps_input(const buffer_plan& plan) {
    return plan.role == role::inout && plan.format != real_format::none && !plan.allowed;
  }

  /// Zeroed memory, which takes no room until it is written.
  static memory host_block(std::size_t bytes) {
    return bytes == 0 ? nullptr : working_memory(bytes);
  }

  std::byte* keep_input(std::size_t index, std::size_t bytes) {
    input_blocks_[index] = host_block(bytes);
    return inputs_[index] = input_blocks_[index].get();
  }

  void forget_answer() {
    answer_.clear();
    answer_blocks_.clear();
    blind_spot_.reset();
  }

  void answer_on_host(const judged_job& work) {
    forget_answer();
    pointers expected = inputs_;
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const buffer_plan& plan = work.plans[index];
      if (!plan.is_output()) continue;
      expected[index] = answer_blocks_.emplace_back(host_block(plan.bytes)).get();
      if (plan.is_input()) copy_bytes(expected[index], inputs_[index], plan.bytes);
    }
    work.subject.reference(expected);
    adopt_answer(work, expected, inputs_, copy_bytes);
  }

  void answer_on_device(const judged_job& work, const workspace& on, const pointers& device) {
    forget_answer();
    std::vector<memory> blocks;
    // Zeros, or a copy of what the buffer holds.
    const auto start_like = [&](std::size_t index) {
      const buffer_plan& plan = work.plans[index];
      const byte_range range{.data = blocks.emplace_back(on.allocate(plan.bytes)).get(),
                             .bytes = plan.bytes,
                             .from = plan.is_input() ? device[index] : nullptr};
      on.write({&range, 1});
      return range.data;
    };
    pointers expected = device;
    pointers before = device;
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const buffer_plan& plan = work.plans[index];
      if (!plan.is_output() || plan.bytes == 0) continue;
      expected[index] = start_like(index);
      if (work.method.on_device && keeps_input(plan)) before[index] = start_like(index);
    }
    on.on_device([&](const launch& where) { work.subject.reference_on_device(where, expected); });
    if (work.method.on_device) {
      answer_blocks_ = std::move(blocks);
      return adopt_answer(work, expected, before, on.reader());
    }
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const buffer_plan& plan = work.plans[index];
      if (!plan.is_output() || plan.bytes == 0) continue;
      std::byte* const copy = answer_blocks_.emplace_back(host_block(plan.bytes)).get();
      on.copy(copy, std::exchange(expected[index], copy), plan.bytes);
    }
    adopt_answer(work, expected, inputs_, copy_bytes);
  }

  void adopt_answer(const judged_job& work, const pointers& expected, const pointers& before,
                    byte_reader read) {
    const auto counts = valid_counts(work.plans, expected, read, "the reference");
    std::vector<output_answer> answers(expected.size());
    for (std::size_t index = 0; index < answers.size(); ++index) {
      const buffer_plan& plan = work.plans[index];
      if (!plan.is_output()) continue;
      answers[index] = {plan,
                        counts[index],
                        expected[index],
                        plan.is_input() ? before[index] : nullptr,
                        work.method.on_device ? plan.device_scans : plan.scans,
                        read};
    }
    blind_spot_ = blind_spot_of_answer(work.plans, answers, before);
    answer_ = std::move(answers);
  }

  std::string key_;
  pointers inputs_;
  std::vector<memory> input_blocks_;
  fingerprints made_;  // of the inputs that were last made on the device
  std::vector<memory> answer_blocks_;
  std::vector<output_answer> answer_;
  std::optional<std::string> blind_spot_;
};

}  // namespace tare::detail
