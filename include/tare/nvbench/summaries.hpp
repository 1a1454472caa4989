#pragma once

// A case's figures under NVBench's tags. Each holds what its tag says: tare's own figure is the
// median, and the rates here are of the mean.

#include <tare/nvbench/api/state.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <tare/io/nvbench_format.hpp>
#include <tare/stats/median.hpp>

namespace tare::front {

/// The `hide` of a summary that is no column. NVBench's scripts take an empty one for none.
inline constexpr const char* hidden_because = "a detail";

/// Adds the measured summaries to a state.
class summary_writer {
 public:
  explicit summary_writer(nvbench::state& state) : state_(state), tags_(state.get_is_cpu_only()) {}

  /// `host_times` are those of the same runs by the host's clock, up to the end of their work.
  void add_times(const kernel_time& time, const std::vector<double>& host_times,
                 double sampling_time) const {
    add(tags_.pass + "sample_size", "Samples", "sample_size",
        static_cast<std::int64_t>(time.samples.size()));
    if (!state_.get_is_cpu_only()) add_series(tags_.pass + "time/cpu/", "CPU", host_times);
    add_series(tags_.times, state_.get_is_cpu_only() ? "CPU" : "GPU", time.samples);
    add_rates();
    add(tags_.pass + "walltime", "Walltime", "duration", sampling_time, hidden);
    if (!time.sm_clock_hz) return;
    const auto stated = static_cast<double>(state_.get_device()->get_sm_default_clock_rate());
    add(tags_.pass + "sm_clock_rate/mean", "Clock Rate", "frequency", *time.sm_clock_hz, hidden);
    add(tags_.pass + "sm_clock_rate/scaling/percent", "Clock Scaling", "percentage",
        *time.sm_clock_hz / stated, hidden);
  }

  /// Those that the state lacks. A benchmark may give its counts after `exec`.
  void add_rates() const {
    const double mean = state_.get_summary(tags_.times + "mean").get_float64("value");
    const auto add_rate = [&](const char* tag, const char* name, const char* hint, double rate) {
      const auto& known = state_.get_summaries();
      if (rate > 0 && std::isfinite(rate) &&
          std::ranges::count(known, tags_.pass + tag, &nvbench::summary::get_tag) == 0) {
        add(tags_.pass + tag, name, hint, rate);
      }
    };
    const double bytes = static_cast<double>(state_.get_global_memory_rw_bytes()) / mean;
    add_rate("bw/item_rate", "Elem/s", "item_rate",
             static_cast<double>(state_.get_element_count()) / mean);
    add_rate("bw/global/bytes_per_second", "GlobalMem BW", "byte_rate", bytes);
    if (const auto& device = state_.get_device()) {
      add_rate("bw/global/utilization", "BWUtil", "percentage",
               bytes / static_cast<double>(device->get_global_memory_bus_bandwidth()));
    }
  }

 private:
  static constexpr bool hidden = true;

  void add(const std::string& tag, const std::string& name, const char* hint,
           const axis_value& value, bool hide = false) const {
    nvbench::summary& added = state_.add_summary(tag);
    added.set_string("name", name);
    added.set_string("hint", hint);
    if (hide) added.set_string("hide", hidden_because);
    added.set_value("value", value);
  }

  void add_series(const std::string& tag, const std::string& side,
                  const std::vector<double>& times) const {
    const std::vector<double> sorted = stats::in_order(times);
    const auto quartile = [&](std::size_t which) {
      return sorted[(which * (sorted.size() - 1) + 2) / 4];
    };
    const stats::moments moments = stats::moments_of(times);
    const double median = stats::median(times);
    const auto add_time = [&](const char* part, const char* name, double seconds) {
      add(tag + part, side + " " + name, "duration", seconds, hidden);
    };
    add_time("min", "Min", sorted.front());
    add_time("max", "Max", sorted.back());
    add(tag + "mean", side + " Time", "duration", moments.mean);
    add_time("stdev/absolute", "Deviation", moments.deviation);
    add(tag + "stdev/relative", "Noise", "percentage", moments.deviation / moments.mean);
    add_time("q1", "Q1", quartile(1));
    add_time("median", "Median", median);
    add_time("q3", "Q3", quartile(3));
    add_time("iqr/absolute", "IQR", quartile(3) - quartile(1));
    add(tag + "iqr/relative", side + " Relative IQR", "percentage",
        (quartile(3) - quartile(1)) / median, hidden);
  }

  nvbench::state& state_;
  io::nvbench_format::tag_names tags_;
};

/// A state's summaries, as a result keeps them.
inline std::vector<summary_record> records_of(const nvbench::state& state) {
  std::vector<summary_record> records;
  for (const nvbench::summary& each : state.get_summaries()) {
    summary_record& record = records.emplace_back(summary_record{each.get_tag(), {}});
    for (const auto& value : each.all()) record.items.push_back(io::nvbench_format::item_of(value));
  }
  return records;
}

}  // namespace tare::front
