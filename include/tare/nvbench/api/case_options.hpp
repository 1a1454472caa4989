#pragma once

// How a case is to be measured. A benchmark sets this for all its cases, the command line overrides
// that, and a benchmark's function may change it for its own case before `exec`.

#include <tare/support/concepts.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace tare::front {

/// Times are in seconds, and a negative one is no limit. The defaults are NVBench's.
struct case_options {
  static constexpr double usual_timeout = 15;

  std::int64_t min_samples = 10;
  std::optional<double> timeout{};
  double skip_time = -1;
  std::int64_t warmup_runs = 1;
  double warmup_time = -1;
  bool once = false;
  bool cpu_only = false;
};

/// The members that a benchmark and a state share. `Self` derives from it.
template <object Self>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): both users are in this folder
class case_setters {
 public:
  /// Sampling goes on until there are so many samples, or until the timeout.
  Self& set_min_samples(std::int64_t count) { return set(options_.min_samples, count); }
  /// Sampling ends after this time at the latest.
  Self& set_timeout(double seconds) { return set(options_.timeout, std::optional(seconds)); }
  /// A case that is quicker than this is skipped.
  Self& set_skip_time(double seconds) { return set(options_.skip_time, seconds); }
  /// So many runs come before the samples, unless they take longer than the next setting.
  Self& set_cold_warmup_runs(std::int64_t count) { return set(options_.warmup_runs, count); }
  Self& set_cold_max_warmup_walltime(double seconds) { return set(options_.warmup_time, seconds); }
  /// One run and no time, for a profiler.
  Self& set_run_once(bool once) { return set(options_.once, once); }

  [[nodiscard]] std::int64_t get_min_samples() const { return options_.min_samples; }
  [[nodiscard]] double get_timeout() const {
    return options_.timeout.value_or(case_options::usual_timeout);
  }
  [[nodiscard]] double get_skip_time() const { return options_.skip_time; }
  [[nodiscard]] bool get_run_once() const { return options_.once; }
  [[nodiscard]] bool get_is_cpu_only() const { return options_.cpu_only; }
  [[nodiscard]] const case_options& options() const { return options_; }

  // These change nothing: tare has one stopping rule and no batch pass, waits for a throttled card
  // by itself, and opens its gate for a body that waits.
  Self& set_stopping_criterion(const std::string& /*name*/) { return self(); }
  Self& set_criterion_param_int64(const std::string& /*name*/, std::int64_t /*value*/) {
    return self();
  }
  Self& set_criterion_param_float64(const std::string& /*name*/, double /*value*/) {
    return self();
  }
  Self& set_criterion_param_string(const std::string& /*name*/, const std::string& /*value*/) {
    return self();
  }
  Self& set_max_noise(double /*share*/) { return self(); }
  Self& set_min_time(double /*seconds*/) { return self(); }
  Self& set_skip_batched(bool /*skip*/) { return self(); }
  Self& set_batch_target_time(double /*seconds*/) { return self(); }
  Self& set_throttle_threshold(double /*share*/) { return self(); }
  Self& set_throttle_recovery_delay(double /*seconds*/) { return self(); }
  Self& set_disable_blocking_kernel(bool /*disable*/) { return self(); }
  Self& set_blocking_kernel_timeout(double /*seconds*/) { return self(); }

 protected:
  template <object Value>
  Self& set(Value& option, const Value& value) {
    option = value;
    return self();
  }

  case_options options_;

 private:
  Self& self() { return static_cast<Self&>(*this); }
};

}  // namespace tare::front
