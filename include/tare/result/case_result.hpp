#pragma once

// What is known about one case. Times are in seconds. A figure that was not measured is absent.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/result/axis_value.hpp>
#include <tare/result/device_info.hpp>
#include <tare/result/kernel_counter.hpp>
#include <tare/result/kernel_facts.hpp>
#include <tare/result/summary_record.hpp>
#include <tare/result/work.hpp>
#include <tare/stats/median.hpp>
#include <tare/stats/stopping_rule.hpp>

namespace tare {

enum class status : std::uint8_t { ok, skipped, failed };

/// What L2 holds when a sample starts: nothing of the case, what the last sample left, or other
/// data that has been written, and that the body pays to write back, as it does under NVBench.
enum class cache_state : std::uint8_t { cold, warm, dirty };

inline const char* name_of(status value) {
  return std::array{"ok", "skipped", "failed"}.at(static_cast<std::size_t>(value));
}

inline const char* name_of(cache_state value) {
  return std::array{"cold", "warm", "dirty"}.at(static_cast<std::size_t>(value));
}

/// The time of one run among many that follow one another with no rest.
struct sustained_time : stats::estimate {
  double duration = 0;  ///< how long the load lasted
  std::optional<double> sm_clock_hz;
  std::optional<double> watts;   ///< of the whole card
  std::optional<double> joules;  ///< for one run
  std::string reason;  ///< what held the clock down, such as "power cap"; empty if NVML is missing
};

/// The time of the body with its data resident, on a rested card.
struct kernel_time : stats::estimate {
  std::vector<double> samples;  ///< in the order taken
  stats::stop_reason stop = stats::stop_reason::budget;
  cache_state cache = cache_state::cold;
  bool gated = false;           ///< the host's launch gaps were kept out
  std::optional<double> floor;  ///< what this timer reads for an empty kernel
  double resolution = 0;
  std::optional<double> busy;  ///< the part of a sample in which the device worked
  std::optional<std::size_t> launches;
  std::optional<double> sm_clock_hz;  ///< across the samples themselves
  std::optional<stats::clusters> clusters;
  /// The device's busy time in the first run, if it was too far from `busy` for loading to explain.
  std::optional<double> first_run;
  std::optional<sustained_time> sustained;
};

/// One life cycle, from fresh allocations: of those measured, the one with the median total.
struct life_cycle_time {
  double allocate = 0;
  double fill = 0;
  double to_device = 0;
  double kernel = 0;  ///< all iterations
  double to_host = 0;
  double free = 0;
  double total = 0;  ///< wall time, from a clock of its own
  std::size_t iterations = 1;
  double first_iteration = 0;
  std::vector<double> totals;  ///< of every life cycle measured
};

/// The phases in order, for code that treats them alike.
inline constexpr auto life_cycle_phases =
    std::to_array<std::pair<const char*, double life_cycle_time::*>>(
        {{"allocate", &life_cycle_time::allocate},
         {"fill", &life_cycle_time::fill},
         {"to_device", &life_cycle_time::to_device},
         {"kernel", &life_cycle_time::kernel},
         {"to_host", &life_cycle_time::to_host},
         {"free", &life_cycle_time::free}});

struct named_figure {
  std::string name;
  std::optional<double> value;
  std::string unit{};  ///< as the workload gave it
};

inline std::optional<double> find_figure(const std::vector<named_figure>& figures,
                                         std::string_view name) {
  for (const auto& figure : figures) {
    if (figure.name == name) return figure.value;
  }
  return std::nullopt;
}

/// Where a search has placed a case among the variants of its problem.
struct standing {
  std::size_t rank = 0;     ///< from 1; 0 for a case that could not win
  stats::estimate ratio;    ///< its time over the winner's
  bool tied = false;        ///< it is the winner, or a near rival that is not shown to be slower
  bool is_default = false;  ///< its tuning axes have the values that they have unless set
};

/// The counters from which `report::explanation_of` tells what bounds a case.
struct explain_counters {
  std::string kernel;  ///< whose launches they are over; empty if they are over the whole run
  std::vector<named_figure> counters{};  ///< none where they could not be had
  /// The explanation as the pass worded it, for `print` and for other programs. Reports judge anew.
  std::string text{};
};

/// A call tree and a launch log; defined in result/profile.hpp.
struct profile;

struct case_result {
  std::string workload;
  std::string memory;
  std::string timer;
  std::vector<axis_setting> axes;

  tare::status status = status::ok;
  std::string reason;     ///< why it was skipped or failed, or what a case that is ok lacks
  std::string step;       ///< where it failed
  bool verified = false;  ///< a kernel's answer passed a check that a wrong answer would fail
  std::optional<double> worst_error;  ///< against the reference, as a share of the tolerance
  std::size_t checked_runs = 0;       ///< how many runs had their outputs checked
  bool debug_build = false;           ///< its device code was compiled with -G

  std::optional<kernel_time> kernel;
  std::optional<life_cycle_time> phases;
  std::optional<double> first_call;     ///< wall time, module loading included
  std::optional<double> setup_time;     ///< making the policy's pools and buffers
  std::optional<double> sampling_time;  ///< wall time spent on `kernel`

  tare::work work;
  std::optional<double> peak_bytes_per_second;  ///< of the device's DRAM
  std::optional<double> peak_flops;             ///< in FP32, whatever the work's arithmetic
  tare::arithmetic_peaks arithmetic_peaks{};
  std::vector<named_figure> values;    ///< what the workload reports
  std::vector<named_figure> counters;  ///< over one run of the body
  std::vector<kernel_counter> kernel_counters;
  std::shared_ptr<const tare::profile> profile;
  std::optional<tare::standing> standing;  ///< once a search has decided its problem

  std::string host;
  bool on_host = false;                     ///< its policy is `host`, or derives from it
  std::string device;                       ///< the GPU's UUID; empty under `host`
  std::optional<std::size_t> index;         ///< its place in the whole selection of a sweep, from 0
  std::vector<summary_record> summaries{};  ///< of a benchmark that was written for NVBench
  std::vector<kernel_facts> kernels{};      ///< those that took longest, in that order
  std::optional<explain_counters> explain{};  ///< if it went through the explain pass
};

/// Says on which GPU a case runs, with those of its peaks that are known.
inline void name_device(case_result& result, const device_info& card) {
  result.device = card.uuid;
  if (card.peak_bytes_per_second > 0) result.peak_bytes_per_second = card.peak_bytes_per_second;
  if (card.peak_flops > 0) result.peak_flops = card.peak_flops;
  result.arithmetic_peaks = card.arithmetic_peaks;
}

/// Whether the case's policy runs the reference on the CPU, in place of a kernel.
inline bool ran_on_host(const case_result& result) {
  return result.on_host || result.memory == "host";
}

/// Adds a line to the `reason` of a case that is ok.
inline void add_reason(case_result& result, const std::string& line) {
  result.reason += (result.reason.empty() ? "" : "\n") + line;
}

/// How the lines of `reason` start that say why a case is not verified, and why it has no time.
inline constexpr const char* not_verified = "not verified";
inline constexpr const char* not_timed = "not timed";

/// The workload and its axes: `saxpy n=2^20`. Cases that differ only in policy share it.
inline std::string point_name(const case_result& result) {
  std::string name = result.workload;
  for (const auto& axis : result.axes) name += " " + to_text(axis);
  return name;
}

/// The workload and the axes that are not for tuning. Cases that share it do the same job.
inline std::string problem_name(const case_result& result) {
  std::string name = result.workload;
  for (const auto& axis : result.axes) name += axis.tuning ? "" : " " + to_text(axis);
  return name;
}

/// ` [pinned]`, or nothing for a lambda.
inline std::string policy_suffix(const case_result& result) {
  return result.memory.empty() ? "" : " [" + result.memory + "]";
}

/// The problem and the policy. A search finds one winner among the cases that share it.
inline std::string search_name(const case_result& result) {
  return problem_name(result) + policy_suffix(result);
}

/// The values of the tuning axes: `block=256 unroll=4`.
inline std::string variant_name(const case_result& result) {
  std::string name;
  for (const auto& axis : result.axes) name += axis.tuning ? " " + to_text(axis) : "";
  return name.empty() ? "the default" : name.substr(1);
}

/// `saxpy n=2^20 [pinned]`
inline std::string case_name(const case_result& result) {
  return point_name(result) + policy_suffix(result);
}

}  // namespace tare
