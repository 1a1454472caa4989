#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <exception>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/measure/job.hpp>
#include <tare/support/host_memory.hpp>

namespace tare::detail {

/// A case's inputs and what judges its outputs, made once for all policies.
class dataset {
 public:
  dataset(std::string key, const std::vector<buffer_plan>& plans)
      : key_(std::move(key)), inputs_(plans.size()) {
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].is_input()) continue;
      inputs_[index] = keep(blocks_, plans[index].bytes);
      plans[index].generate(inputs_[index]);
    }
  }

  /// The host memory that the set will take.
  static std::size_t need(const job& subject, const std::vector<buffer_plan>& plans) {
    const job_traits& traits = subject.traits();
    std::size_t bytes = 0;
    for (const auto& plan : plans) {
      if (plan.is_input()) bytes += plan.bytes;
      // The reference's answer, or the poison that `verify` is tried on.
      const bool more = traits.has_verify ? plan.role == role::out : traits.has_reference;
      if (plan.is_output() && more) bytes += plan.bytes;
    }
    return bytes;
  }

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const pointers& inputs() const { return inputs_; }

  /// The reference's answer for each output. Empty until `check` has needed it.
  [[nodiscard]] const std::vector<expected_buffer>& answer() const { return answer_; }

  /// Throws if the outputs among `actual` are wrong. Against a reference, returns their worst error
  /// as a share of the tolerance.
  std::optional<double> check(job& subject, const std::vector<buffer_plan>& plans,
                              const pointers& actual) {
    if (subject.traits().has_verify) subject.verify(inputs_, actual);
    if (subject.traits().has_verify || !subject.traits().has_reference) return std::nullopt;
    if (answer_.empty()) compute_answer(subject, plans);
    double worst = 0;
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].is_output()) continue;
      worst = std::max(worst, plans[index].require_match(answer_[index], actual[index]));
    }
    return worst;
  }

  /// Why passing `check` shows nothing, or "" if it does show something. `passed` are outputs that
  /// have just passed it.
  const std::string& blind_spot(job& subject, const std::vector<buffer_plan>& plans,
                                const pointers& passed) {
    if (!blind_spot_) {
      blind_spot_ =
          subject.traits().has_verify ? try_verify(subject, plans, passed) : try_tolerances(plans);
    }
    return *blind_spot_;
  }

 private:
  /// Zeroed memory, which takes no room until it is written.
  static std::byte* keep(std::vector<memory>& blocks, std::size_t bytes) {
    return bytes == 0 ? nullptr : blocks.emplace_back(working_memory(bytes)).get();
  }

  void compute_answer(job& subject, const std::vector<buffer_plan>& plans) {
    pointers buffers = inputs_;
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].is_output()) continue;
      buffers[index] = keep(blocks_, plans[index].bytes);
      if (plans[index].is_input()) copy_bytes(buffers[index], inputs_[index], plans[index].bytes);
    }
    subject.reference(buffers);
    answer_.resize(plans.size());
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (plans[index].is_output())
        answer_[index] = plans[index].expect(buffers[index], inputs_[index]);
    }
  }

  /// Holds each output's tolerance against zeros, and against the buffer's own input.
  [[nodiscard]] std::string try_tolerances(const std::vector<buffer_plan>& plans) const {
    bool changes = false;
    for (std::size_t index = 0; index < plans.size(); ++index) {
      const buffer_plan& plan = plans[index];
      if (!plan.is_output() || plan.bytes == 0) continue;
      const std::string wide = "the tolerance of " + plan.name + " is so wide that ";
      const deviation zeros = plan.compare(answer_[index], working_memory(plan.bytes).get(), true);
      if (zeros.wrong == 0 && zeros.worst > 0) return wide + "zeros would pass";
      const deviation untouched = plan.is_input()
                                      ? plan.compare(answer_[index], inputs_[index], true)
                                      : deviation{.wrong = 1};
      if (untouched.wrong == 0 && untouched.worst > 0) return wide + "its input would pass";
      changes = changes || untouched.wrong > 0;
    }
    return changes ? "" : "the reference changes no buffer, so a body that did nothing would pass";
  }

  /// Gives `verify` outputs that were not touched, and then zeros. An `out` buffer that is not of
  /// reals is zeros both times: `verify` may use it to index, and poison would crash that.
  std::string try_verify(job& subject, const std::vector<buffer_plan>& plans,
                         const pointers& passed) const {
    std::vector<memory> blocks;
    pointers untouched = inputs_;
    pointers zeros = inputs_;
    bool exactly_untouched = true;
    for (std::size_t index = 0; index < plans.size(); ++index) {
      const buffer_plan& plan = plans[index];
      if (!plan.is_output() || plan.bytes == 0) continue;
      zeros[index] = keep(blocks, plan.bytes);
      if (plan.is_input()) continue;
      const bool reals = plan.format != real_format::none;
      untouched[index] = reals ? keep(blocks, plan.bytes) : zeros[index];
      if (reals) write_on_host({untouched[index], plan.bytes, plan.guard[0]});
      exactly_untouched = exactly_untouched && reals;
    }
    // Zeros may be the right answer.
    const auto is_other = [&](const pointers& tried) {
      for (std::size_t index = 0; index < plans.size(); ++index) {
        if (!plans[index].is_output() || plans[index].bytes == 0) continue;
        if (std::memcmp(tried[index], passed[index], plans[index].bytes) != 0) return true;
      }
      return false;
    };
    const auto passes = [&](const pointers& tried) {
      try {
        subject.verify(inputs_, tried);
        return true;
      } catch (const std::exception&) {
        return false;
      }
    };
    if (exactly_untouched && passes(untouched))
      return "verify passes outputs that were not touched";
    if (is_other(zeros) && passes(zeros)) return "verify passes outputs that are all zeros";
    if (!exactly_untouched && untouched != zeros && is_other(untouched) && passes(untouched)) {
      return "verify passes outputs that were not touched";
    }
    return "";
  }

  std::string key_;
  std::vector<memory> blocks_;
  pointers inputs_;
  std::vector<expected_buffer> answer_;
  std::optional<std::string> blind_spot_;
};

}  // namespace tare::detail
