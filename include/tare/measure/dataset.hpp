#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <tare/measure/job.hpp>
#include <tare/support/host_memory.hpp>

namespace tare::detail {

/// A case's inputs and its reference answer, computed once for all policies.
class dataset {
 public:
  dataset(std::string key, const std::vector<buffer_plan>& plans)
      : key_(std::move(key)), inputs_(plans.size()) {
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].is_input()) continue;
      inputs_[index] = keep(plans[index].bytes);
      plans[index].generate(inputs_[index]);
    }
  }

  /// The host memory that the set will take.
  static std::size_t need(const job& subject, const std::vector<buffer_plan>& plans) {
    const bool keeps_answer = subject.traits().has_reference && !subject.traits().has_verify;
    std::size_t bytes = 0;
    for (const auto& plan : plans) {
      if (plan.is_input()) bytes += plan.bytes;
      if (plan.is_output() && keeps_answer) bytes += plan.bytes;
    }
    return bytes;
  }

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const pointers& inputs() const { return inputs_; }

  /// Throws if the outputs among `actual` are wrong. Returns false if nothing can check them.
  bool check(job& subject, const std::vector<buffer_plan>& plans, const pointers& actual) {
    if (subject.traits().has_verify) {
      subject.verify(inputs_, actual);
      return true;
    }
    if (!subject.traits().has_reference) return false;
    if (answer_.empty()) answer_ = compute_answer(subject, plans);
    bool compared = false;
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].is_output()) continue;
      plans[index].compare(answer_[index], actual[index]);
      compared = true;
    }
    return compared;
  }

 private:
  std::byte* keep(std::size_t bytes) {
    return bytes == 0 ? nullptr : blocks_.emplace_back(working_memory(bytes)).get();
  }

  pointers compute_answer(job& subject, const std::vector<buffer_plan>& plans) {
    pointers buffers = inputs_;
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].is_output()) continue;
      buffers[index] = keep(plans[index].bytes);
      if (plans[index].is_input()) copy_bytes(buffers[index], inputs_[index], plans[index].bytes);
    }
    subject.reference(buffers);
    return buffers;
  }

  std::string key_;
  std::vector<memory> blocks_;
  pointers inputs_;
  pointers answer_;
};

}  // namespace tare::detail
