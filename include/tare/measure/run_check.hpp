#pragma once

// Checks what each run of a body leaves. The first is judged by the reference or by `verify`. A
// later one is only fingerprinted where it ran, unless its outputs differ.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include <tare/measure/starting_state.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::detail {

class run_check {
 public:
  /// `shared` holds what earlier variants of a search have shown, or is null.
  run_check(const case_setup& setup, known_outputs* shared)
      : setup_(setup), known_(shared != nullptr ? *shared : own_) {}
  run_check(const run_check&) = delete;
  run_check& operator=(const run_check&) = delete;
  ~run_check() = default;

  /// Waits for the work on the stream, and fails it for a write to a guard band. Returns the
  /// fingerprints of its outputs.
  [[nodiscard]] fingerprints examine(const placed_buffers& buffers,
                                     const starting_state& start) const {
    const std::vector<byte_range> guards = start.guards();
    std::vector<byte_range> ranges = guards;
    const auto is_counted = [](const buffer_plan& plan) { return !plan.counter.empty(); };
    if (std::any_of(setup_.plans.begin(), setup_.plans.end(), is_counted)) setup_.on.wait();
    const auto valid = valid_counts(setup_.plans, buffers.device(), setup_.on.reader());
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      if (!plan.is_output()) return;
      ranges.push_back({buffers.device()[index], valid[index] * plan.element_bytes});
    });
    if (ranges.empty()) setup_.on.wait();
    fingerprints found = setup_.on.fingerprints(ranges);
    for (std::size_t at = 0; at < guards.size(); ++at) {
      if (found[at] != 0) fail_for_guard(buffers, guards[at]);
    }
    found.erase(found.begin(), found.begin() + std::ssize(guards));
    return found;
  }

  /// Passes the run if that is quickly done where it ran, and returns whether it was.
  bool passes_in_place(const placed_buffers& buffers, const fingerprints& outputs) {
    return setup_.method.exists() && worst_in_place(buffers, outputs).value_or(HUGE_VAL) <= 1;
  }

  /// The same, but returns whether the run should be judged: outputs that vary lawfully are given
  /// to `verify` only a bounded number of times.
  bool needs_judging(const placed_buffers& buffers, const fingerprints& outputs) {
    if (!setup_.method.exists()) return false;
    // Judging one that is wrong says what is wrong.
    if (const auto worst = worst_in_place(buffers, outputs)) return *worst > 1;
    return setup_.method.on_device || judged_ < judged_anyway || judging_time_ < judging_budget;
  }

  /// Throws unless the outputs are right. They have been brought to the host if it judges them.
  void judge(const placed_buffers& buffers, const fingerprints& outputs) {
    const stopwatch clock;
    const auto worst =
        setup_.data.check(setup_, setup_.method.on_device ? buffers.device() : buffers.host());
    note(worst);
    known_.passed.push_back({outputs, worst});
    ++judged_;
    judging_time_ += clock.elapsed();
  }

  /// The same for outputs that the policy has brought to the host, which checks its transfers too.
  void judge_arrived(const placed_buffers& buffers, const fingerprints& outputs) {
    judge(buffers, outputs);
    if (!setup_.method.on_device) return;
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      if (!plan.is_output()) return;
      if (buffers.is_shared(index)) return read_pages(buffers.host()[index], plan.bytes);
      require_same(plan, buffers.host()[index], buffers.device()[index]);
    });
  }

  /// All of the above, for a run after the first.
  void check(const placed_buffers& buffers, const starting_state& start) {
    const fingerprints outputs = examine(buffers, start);
    if (!needs_judging(buffers, outputs)) return;
    const stopwatch clock;
    if (!setup_.method.on_device) buffers.to_host();
    judging_time_ += clock.elapsed();
    try {
      judge(buffers, outputs);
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

  /// The run's worst error, if that can be told where it ran. A run that is right is noted.
  std::optional<double> worst_in_place(const placed_buffers& buffers, const fingerprints& outputs) {
    if (known_.passed.empty()) return std::nullopt;
    for (const auto& earlier : known_.passed) {
      if (earlier.outputs != outputs) continue;
      note(earlier.worst_error);
      return 0;
    }
    const auto worst = compare_in_place(buffers, outputs);
    if (worst && *worst <= 1) note(worst);
    return worst;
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
      const bool differs = outputs[output] != known_.passed.front().outputs[output];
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
    const expected_buffer& answer = setup_.data.answer()[index].lanes();
    real_comparison given{plan.format,     answer.count,  answer.limit,
                          answer.expected, answer.before, actual};
    if (setup_.method.on_device) return setup_.on.worst_error(given);
    known_.uploaded.resize(setup_.plans.size());
    auto& [expected, before] = known_.uploaded[index];
    if (!expected) {
      // Twice what it takes, since a life cycle or a pass may need some.
      if (4 * plan.bytes > setup_.on.free_memory()) return std::nullopt;
      expected = upload(answer.expected, plan.bytes);
      if (answer.before != nullptr) before = upload(answer.before, plan.bytes);
    }
    given.expected = expected.get();
    given.before = before.get();
    return setup_.on.worst_error(given);
  }

  void require_same(const buffer_plan& plan, const std::byte* host, const std::byte* device) const {
    const std::size_t piece = std::min(plan.bytes, std::size_t{1} << 24U);
    const memory copy = working_memory(piece);
    for (std::size_t at = 0; at < plan.bytes; at += piece) {
      const std::size_t bytes = std::min(piece, plan.bytes - at);
      setup_.on.copy(copy.get(), device + at, bytes);
      if (std::memcmp(copy.get(), host + at, bytes) == 0) continue;
      fail("the policy's to_host did not bring " + plan.name +
           " to the host as it is on the device");
    }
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

  const case_setup& setup_;
  known_outputs own_;
  known_outputs& known_;
  std::size_t judged_ = 0;
  std::size_t checked_runs_ = 0;
  std::optional<double> worst_;
  double judging_time_ = 0;
};

}  // namespace tare::detail
