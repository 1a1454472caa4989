#pragma once

#include <tare/measure/counter_pass.hpp>
#include <tare/report/explanation.hpp>
#include <tare/result/explain_metrics.hpp>

namespace tare::detail {

/// A `pass` that counts a case's main kernel, and says what bounds it. Where counters cannot be
/// had it says what it can without them, and the result's `reason` says why.
class explain_pass {
 public:
  void operator()(const resident_case& subject, case_result& result) const {
    if (subject.device == nullptr) return;  // the CPU's reference has no kernel to explain
    explain_counters counted;
    // A body with no kernel has nothing to count. If none was traced either, this tells why.
    const bool only_copies = result.kernels.empty() && result.kernel && result.kernel->launches;
    if (!only_copies) {
      access_.use(subject, result, [&](counter_source& source) {
        const kernel_facts kernel = result.kernels.empty() ? kernel_facts{} : result.kernels[0];
        counted = source.count_kernel(explain_metric_names(), kernel, subject);
      });
    }
    result.explain = counted;
    result.explain->text = report::explanation_of(result);
  }

 private:
  counter_access access_;
};

}  // namespace tare::detail
