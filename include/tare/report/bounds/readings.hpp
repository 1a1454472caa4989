#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include <tare/report/kernel_text.hpp>
#include <tare/result/case_result.hpp>
#include <tare/result/explain_metrics.hpp>

namespace tare::report::bounds {

/// `87%`
inline std::string percent(double share) { return text::percent(share, 0); }

/// What a case that went through the explain pass shows of its main kernel.
class readings {
 public:
  /// The case must have `explain`, and outlive this.
  explicit readings(const case_result& result) : result_(&result) {}

  [[nodiscard]] const case_result& result() const { return *result_; }

  /// Whether the counters are of the whole run, since its launches could not be counted apart.
  [[nodiscard]] bool of_whole_run() const { return counted() && result_->explain->kernel.empty(); }

  [[nodiscard]] bool counted() const { return find(metric::issue).has_value(); }

  /// Null if no kernel was traced.
  [[nodiscard]] const kernel_facts* kernel() const { return main_kernel(*result_); }

  [[nodiscard]] std::optional<double> find(const explain_metric& which) const {
    const auto value =
        result_->explain ? find_figure(result_->explain->counters, which.name) : std::nullopt;
    return value && std::isfinite(*value) ? value : std::nullopt;
  }

  /// 0 for a counter that the chip lacks.
  [[nodiscard]] double operator[](const explain_metric& which) const {
    return find(which).value_or(0);
  }

  /// A share of peak, from 0 to 1. A count of a whole run takes in the host's gaps, so there it is
  /// scaled to the time in which the device worked.
  [[nodiscard]] double share(const explain_metric& which) const {
    const double busy =
        result_->kernel ? result_->kernel->busy.value_or(result_->kernel->median) : 0;
    const double diluted = of_whole_run() && busy > 0 ? (*this)[metric::time] / 1e9 / busy : 1;
    return std::min((*this)[which] / 100 * std::max(diluted, 1.0), 1.0);
  }

  /// One counter over another; 0 if that is 0.
  [[nodiscard]] double ratio(const explain_metric& part, const explain_metric& whole) const {
    return (*this)[whole] > 0 ? (*this)[part] / (*this)[whole] : 0;
  }

 private:
  const case_result* result_;
};

/// Something that a figure shows, and what to do about it.
struct finding {
  std::string shown;
  std::string remedy;
};

}  // namespace tare::report::bounds
