#pragma once

// Checks what each run of a body leaves. The first is judged on the host, by the reference or by
// `verify`. A later one is only fingerprinted where it ran, unless its outputs differ.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tare/measure/starting_state.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::detail {

using fingerprints = std::vector<std::uint64_t>;

class run_check {
 public:
  explicit run_check(const case_setup& setup) : setup_(setup) {}

  /// Waits for the work on the stream, and fails it for a write to a guard band. Returns the
  /// fingerprints of its outputs.
  [[nodiscard]] fingerprints examine(const placed_buffers& buffers,
                                     const starting_state& start) const {
    const std::vector<byte_range> guards = start.guards();
    std::vector<byte_range> ranges = guards;
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_output()) ranges.push_back({buffers.device()[index], plan.bytes});
    });
    if (ranges.empty()) setup_.on.wait();
    fingerprints found = setup_.on.fingerprints(ranges);
    for (std::size_t at = 0; at < guards.size(); ++at) {
      if (found[at] != 0) fail_for_guard(buffers, guards[at]);
    }
    found.erase(found.begin(), found.begin() + std::ssize(guards));
    return found;
  }

  /// Passes the run if that can be done where it ran. Otherwise returns whether the host should
  /// judge it: outputs that vary lawfully are given to `verify` only a bounded number of times.
  bool needs_host(const placed_buffers& buffers, const fingerprints& outputs) {
    const job_traits& traits = setup_.subject.traits();
    if (!traits.has_reference && !traits.has_verify) return false;
    if (std::ranges::find(passed_, outputs) != passed_.end()) {
      ++checked_runs_;
      return false;
    }
    if (const auto worst = compare_in_place(buffers, outputs)) {
      if (*worst > 1) return true;  // which says what is wrong
      note(worst);
      return false;
    }
    return passed_.size() < judged_anyway || judging_time_ < judging_budget;
  }

  /// Throws unless the outputs, which have been brought to the host, are right.
  void judge_on_host(const placed_buffers& buffers, const fingerprints& outputs) {
    const stopwatch clock;
    note(setup_.data.check(setup_.subject, setup_.plans, buffers.host()));
    passed_.push_back(outputs);
    judging_time_ += clock.elapsed();
  }

  /// All of the above, for a run after the first.
  void check(const placed_buffers& buffers, const starting_state& start) {
    const fingerprints outputs = examine(buffers, start);
    if (!needs_host(buffers, outputs)) return;
    const stopwatch clock;
    buffers.to_host();
    judging_time_ += clock.elapsed();
    try {
      judge_on_host(buffers, outputs);
    } catch (const skipped_case&) {
      throw;
    } catch (const std::exception& why) {
      fail("right in " + text::counted(checked_runs_, "run", "runs") + ", and then a " +
           why.what());
    }
  }

  [[nodiscard]] std::size_t checked_runs() const { return checked_runs_; }
  [[nodiscard]] std::optional<double> worst_error() const { return worst_; }

 private:
  /// The first run and one for each further poison, since `verify` may pass over elements that were
  /// not written; and then two that differ for another cause.
  static constexpr std::size_t judged_anyway = poison_cycle{}.size() + 2;
  /// In seconds. Up to here, further outputs are judged too.
  static constexpr double judging_budget = 0.05;

  void note(std::optional<double> worst) {
    ++checked_runs_;
    if (worst) worst_ = std::max(*worst, worst_.value_or(0));
  }

  /// The worst error of the outputs that differ from the first run's. Nothing unless all of those
  /// are reals with a reference, and there is room for its answer beside them.
  std::optional<double> compare_in_place(const placed_buffers& buffers,
                                         const fingerprints& outputs) {
    std::optional<double> worst;
    if (!setup_.data.answer().empty()) worst = 0;
    std::size_t output = 0;
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      if (!plan.is_output()) return;
      const bool differs = outputs[output] != passed_.front()[output];
      ++output;
      if (!differs || !worst) return;
      const auto share = compare_buffer(plan, index, buffers.device()[index]);
      worst = share ? std::optional(std::max(*worst, *share)) : std::nullopt;
    });
    return worst;
  }

  std::optional<double> compare_buffer(const buffer_plan& plan, std::size_t index,
                                       const std::byte* actual) {
    if (plan.format == real_format::none) return std::nullopt;
    const expected_buffer& answer = setup_.data.answer()[index];
    uploaded_.resize(setup_.plans.size());
    auto& [expected, before] = uploaded_[index];
    if (!expected) {
      // Twice what it takes, since a life cycle or a pass may need some.
      if (4 * plan.bytes > setup_.on.free_memory()) return std::nullopt;
      expected = upload(answer.expected, plan.bytes);
      if (answer.before != nullptr) before = upload(answer.before, plan.bytes);
    }
    return setup_.on.worst_error(
        {plan.format, answer.count, answer.limit, expected.get(), before.get(), actual});
  }

  memory upload(const std::byte* data, std::size_t bytes) const {
    memory copy = setup_.on.allocate(bytes);
    setup_.on.copy(copy.get(), data, bytes);
    return copy;
  }

  /// Names the changed byte that is nearest to the buffer.
  void fail_for_guard(const placed_buffers& buffers, const byte_range& guard) const {
    std::vector<std::byte> seen(guard.bytes);
    setup_.on.copy(seen.data(), guard.data, guard.bytes);
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      const std::byte* const data = buffers.device()[index];
      const bool after = guard.data == data + plan.bytes;
      if (!after && guard.data + guard.bytes != data) return;
      std::size_t distance = 0;
      const auto place = [&] { return after ? distance : guard.bytes - 1 - distance; };
      while (distance + 1 < guard.bytes && seen[place()] == guard.pattern_at(place())) ++distance;
      const std::size_t count = plan.bytes / plan.element_bytes;
      const std::size_t elements = distance / plan.element_bytes;
      const std::size_t outside = after ? count + elements : elements + 1;
      const std::string sign = after ? "" : "-";
      fail("write outside " + plan.name + ", which has " +
           text::counted(count, "element", "elements") + ": at index " + sign +
           std::to_string(outside) + " (byte offset " + sign +
           std::to_string(outside * plan.element_bytes) + ")");
    });
  }

  struct answer_copy {
    memory expected;
    memory before;
  };

  const case_setup& setup_;
  std::vector<fingerprints> passed_;  // the first is the first run's
  std::vector<answer_copy> uploaded_;
  std::size_t checked_runs_ = 0;
  std::optional<double> worst_;
  double judging_time_ = 0;
};

}  // namespace tare::detail
