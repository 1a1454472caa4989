#pragma once

// The figures of a case, each described once. Tables, charts, CSV, `print` and the page read these.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/report/kernel_text.hpp>
#include <tare/report/rates.hpp>
#include <tare/report/units.hpp>
#include <tare/result/case_result.hpp>
#include <tare/result/known_counters.hpp>
#include <tare/support/error.hpp>

namespace tare::report {

/// Figures of one group stand together, and the groups stand in this order.
enum class figure_group : std::uint8_t {
  kernel,
  comparison,  ///< of the kernel time with another case's
  rates,
  life_cycle,
  phases,
  sustained,
  values,
  counters,
  conditions,  ///< they explain a time, and are the first to go when room is short
  resources,   ///< of the main kernel, for CSV and plots; tables show each kernel's
  data,        ///< for CSV alone
};

/// A value, with its 95% interval if it has one. It is empty for a case without the figure.
using reading = std::optional<stats::estimate>;

inline reading reading_of(const std::optional<double>& value) {
  return value ? reading(stats::estimate{*value, {}, {}}) : std::nullopt;
}

/// A number that can be read from a case.
struct figure {
  std::string key;    ///< its column in CSV; empty for one that only people read
  std::string label;  ///< in tables and charts
  std::string unit;   ///< see `scale_of`
  std::function<reading(const case_result&)> read;
  figure_group group = figure_group::values;
  /// Its place in a sentence, if that is not "label {}". A leading space joins it to the last one.
  std::string phrase{};
  /// Its text, if that is more than the value in its unit.
  std::function<std::string(const case_result&)> show{};
  std::string label_end{};  ///< what a table adds to the label for that

  [[nodiscard]] std::optional<double> value(const case_result& result) const {
    const reading found = read(result);
    return found ? std::optional(found->median) : std::nullopt;
  }

  /// Empty for a case that does not have it.
  [[nodiscard]] std::string text(const case_result& result) const {
    if (show) return show(result);
    const reading found = read(result);
    return found ? text_in(unit, found->median) : "";
  }
};

/// `±0.3%`; empty where there is no interval. Samples that all read alike still leave half a step
/// of the timer open.
inline std::string interval_text(const kernel_time& time) {
  const auto width = stats::half_width(time);
  if (!width || !(time.median > 0)) return "";
  const double share = std::max(*width, time.resolution / 2) / time.median;
  return "±" + (share < 0.00095 ? text::percent(std::max(share, 0.0001), 2) : text::percent(share));
}

/// The 95% interval of the kernel time, as a column beside it.
inline figure interval_figure() {
  return {.label = "95% CI",
          .read = [](const case_result&) { return reading(); },
          .group = figure_group::kernel,
          .phrase = " {}",
          .show = [](const case_result& r) { return r.kernel ? interval_text(*r.kernel) : ""; }};
}

namespace detail {

/// Times that are this short are not a set-up that anyone would notice.
inline constexpr double notable_setup = 1e-4;

inline reading rate_of(const case_result& result, std::size_t amount) {
  reading rate = reading_of(per_second(result, amount));
  if (rate && result.kernel->low && result.kernel->high && *result.kernel->low > 0) {
    rate->low = static_cast<double>(amount) / *result.kernel->high;
    rate->high = static_cast<double>(amount) / *result.kernel->low;
  }
  return rate;
}

inline std::string share_text(double share) {
  return share > 0 ? " " + text::percent(share, 0) : "";
}

/// `3.10 TB/s 93%`, or `8.20 TB/s cache` above the DRAM's peak.
inline std::string bandwidth_text(const case_result& result) {
  const auto rate = per_second(result, result.work.bytes);
  if (!rate) return "";
  return text_in("B/s", *rate) +
         (served_by_cache(result) ? " cache" : share_text(bandwidth_share(result)));
}

/// `51.2 TFLOP/s 77%`, and in another arithmetic than FP32, `797 TFLOP/s 74% of tensor BF16`.
inline std::string compute_text(const case_result& result) {
  const auto rate = per_second(result, result.work.flops);
  if (!rate) return "";
  const std::string share = above_compute_peak(result) ? "" : share_text(compute_share(result));
  const arithmetic_kind kind = result.work.arithmetic;
  const bool named = !share.empty() && kind != arithmetic_kind::fp32;
  return text_in("FLOP/s", *rate) + share + (named ? std::string(" of ") + label_of(kind) : "");
}

template <auto Member>
  requires std::is_member_object_pointer_v<decltype(Member)>
reading of_case(const case_result& result) {
  return reading_of(result.*Member);
}

template <auto Member>
  requires std::is_member_object_pointer_v<decltype(Member)>
reading of_kernel(const case_result& result) {
  return result.kernel ? reading_of(*result.kernel.*Member) : std::nullopt;
}

template <auto Member>
  requires std::is_member_object_pointer_v<decltype(Member)>
reading of_load(const case_result& result) {
  const bool has_it = result.kernel && result.kernel->sustained;
  return has_it ? reading_of(*result.kernel->sustained.*Member) : std::nullopt;
}

/// `Read` takes the kernel that took longest.
template <auto Read>
  requires std::invocable<decltype(Read), const kernel_facts&>
reading of_main(const case_result& result) {
  return result.kernels.empty() ? std::nullopt : reading_of(std::invoke(Read, result.kernels[0]));
}

inline std::vector<figure> describe_figures() {
  using result = const case_result&;
  using group = figure_group;
  std::vector<figure> all;
  const auto add = [&](group of, const char* key, const char* label, const char* unit,
                       reading (*read)(result), const char* phrase = "",
                       std::string(*show)(result) = nullptr) {
    all.push_back({key, label, unit, read, of, phrase, show});
  };
  // clang-format off
  add(group::kernel, "median", "kernel time", "s",
      [](result r) { return r.kernel ? reading(stats::estimate(*r.kernel)) : reading(); }, "{}");
  all.push_back(interval_figure());
  add(group::kernel, "busy", "device busy", "s", of_kernel<&kernel_time::busy>,
      " as the caller waits, with the device busy for {}", [](result r) {
        return r.kernel && r.kernel->busy && r.timer == "wall" ? text::time(*r.kernel->busy) : "";
      });
  add(group::rates, "bytes_per_second", "bandwidth", "B/s",
      [](result r) { return rate_of(r, r.work.bytes); }, "{}", bandwidth_text);
  all.back().label_end = ", of peak";
  add(group::rates, "flops_per_second", "compute", "FLOP/s",
      [](result r) { return rate_of(r, r.work.flops); }, "{}", compute_text);
  all.back().label_end = ", of peak";
  add(group::rates, "items_per_second", "throughput", "item/s",
      [](result r) { return rate_of(r, r.work.items); }, "{}");

  add(group::life_cycle, "phase_total", "life cycle", "s",
      [](result r) { return r.phases ? reading_of(r.phases->total) : reading(); });
  add(group::life_cycle, "setup_time", "set-up", "s", of_case<&case_result::setup_time>,
      "after a set-up of {}", [](result r) {
        return r.setup_time.value_or(0) > notable_setup ? text::time(*r.setup_time) : "";
      });
  for (const auto& phase : life_cycle_phases) {
    all.push_back({std::string("phase_") + phase.first, phase.first, "s",
                   [time = phase.second](result r) {
                     return r.phases ? reading_of(*r.phases.*time) : reading();
                   }, group::phases});
  }
  add(group::phases, "first_iteration", "first iteration", "s", [](result r) {
    return r.phases && r.phases->iterations > 1 ? reading_of(r.phases->first_iteration) : reading();
  });

  add(group::sustained, "sustained_median", "sustained", "s", of_load<&sustained_time::median>);
  add(group::sustained, "sustained_sm_clock_hz", "sustained clock", "Hz",
      of_load<&sustained_time::sm_clock_hz>, "{}");
  add(group::sustained, "sustained_watts", "power", "W", of_load<&sustained_time::watts>, "{}");
  add(group::sustained, "sustained_joules", "energy a run", "J", of_load<&sustained_time::joules>,
      "{} a run");

  add(group::conditions, "sm_clock_hz", "SM clock", "Hz", of_kernel<&kernel_time::sm_clock_hz>, "{}");
  add(group::conditions, "first_call", "first call", "s", of_case<&case_result::first_call>);

  add(group::resources, "kernel_registers", "registers", "", of_main<&kernel_facts::registers>);
  add(group::resources, "kernel_shared_bytes", "shared memory", "B", of_main<&shared_bytes>);
  add(group::resources, "kernel_local_bytes", "local memory", "B", of_main<&kernel_facts::local_bytes>);
  add(group::resources, "kernel_occupancy", "theoretical occupancy", "%", of_main<&occupancy_percent>);

  add(group::data, "low", "low end", "s", of_kernel<&kernel_time::low>);
  add(group::data, "high", "high end", "s", of_kernel<&kernel_time::high>);
  add(group::data, "samples", "samples", "", [](result r) {
    return r.kernel ? reading_of(static_cast<double>(r.kernel->samples.size())) : reading();
  });
  add(group::data, "rank", "rank", "", [](result r) {
    const bool ranked = r.standing && r.standing->rank > 0;
    return ranked ? reading_of(static_cast<double>(r.standing->rank)) : reading();
  });
  add(group::data, "over_best", "time over the winner's", "x", [](result r) {
    return r.standing && r.standing->rank > 0 ? reading(r.standing->ratio) : reading();
  });
  add(group::data, "sampling_time", "sampling time", "s", of_case<&case_result::sampling_time>);
  add(group::data, "worst_error", "worst error", "", of_case<&case_result::worst_error>);
  // clang-format on
  return all;
}

/// One that is listed and has no value reads "no value".
inline figure listed_figure(std::vector<named_figure> case_result::* list, figure described) {
  const std::string name = described.key;
  described.read = [=](const case_result& r) { return reading_of(find_figure(r.*list, name)); };
  described.show = [=, unit = described.unit](const case_result& r) -> std::string {
    for (const named_figure& each : r.*list) {
      if (each.name != name) continue;
      return each.value && std::isfinite(*each.value) ? text_in(unit, *each.value) : "no value";
    }
    return "";
  };
  return described;
}

}  // namespace detail

/// What tare measures of any case.
inline const std::vector<figure>& built_in_figures() {
  static const std::vector<figure> all = detail::describe_figures();
  return all;
}

/// One of those, by its column in CSV: "median", "bytes_per_second", "phase_total".
inline const figure& figure_named(std::string_view key) {
  std::string known;
  for (const figure& each : built_in_figures()) {
    if (each.key.empty()) continue;
    if (each.key == key) return each;
    known += (known.empty() ? "" : ", ") + each.key;
  }
  throw input_error("there is no figure " + text::in_quotes(key) + "; tare has " + known);
}

/// A value that a workload reports.
inline figure value_figure(const std::string& name, const std::string& unit = "") {
  return detail::listed_figure(&case_result::values, {name, name, unit, {}});
}

/// A hardware counter, under a short label.
inline figure counter_figure(const std::string& name) {
  return detail::listed_figure(
      &case_result::counters,
      {name, counter_label(name), counter_unit(name), {}, figure_group::counters});
}

}  // namespace tare::report
