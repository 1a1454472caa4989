#pragma once

// A case's figures as short texts, for every report that people read.

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tare/result/case_result.hpp>
#include <tare/support/text.hpp>

namespace tare::report {

/// `amount` for each second of kernel time; nothing if either is unknown.
inline std::optional<double> per_second(const case_result& result, std::size_t amount) {
  if (!result.kernel || amount == 0 || result.kernel->median <= 0) return std::nullopt;
  return static_cast<double>(amount) / result.kernel->median;
}

/// The value of one of a case's axes; empty if it has no such axis.
inline std::string axis_text(const case_result& result, std::string_view name) {
  const axis_value* value = find_axis(result.axes, name);
  return value != nullptr ? to_text(*value) : "";
}

/// No DRAM moves data that fast.
inline bool served_by_cache(const case_result& result) {
  const auto rate = per_second(result, result.work.bytes);
  return rate && result.peak_bytes_per_second && *rate > *result.peak_bytes_per_second;
}

inline std::string share_text(double rate, const std::optional<double>& peak) {
  return peak && *peak > 0 ? " " + text::percent(rate / *peak, 0) : "";
}

/// `3.10 TB/s 93%`, or `8.20 TB/s cache` above the DRAM's peak.
inline std::string bandwidth_text(const case_result& result) {
  const auto rate = per_second(result, result.work.bytes);
  if (!rate) return "";
  return text::byte_rate(*rate) +
         (served_by_cache(result) ? " cache" : share_text(*rate, result.peak_bytes_per_second));
}

inline std::string compute_text(const case_result& result) {
  const auto rate = per_second(result, result.work.flops);
  return rate ? text::flop_rate(*rate) + share_text(*rate, result.peak_flops) : "";
}

/// `±0.3%`; empty where there is no interval.
inline std::string interval_text(const stats::estimate& value) {
  const auto width = stats::half_width(value);
  return width && value.median > 0 ? "±" + text::percent(*width / value.median) : "";
}

inline std::string ratio_text(double ratio) {
  return std::isfinite(ratio) ? text::rounded(ratio) + "x" : "";
}

inline std::string clock_text(const std::optional<double>& hertz) {
  return hertz ? text::fixed(*hertz / 1e6, 0) + " MHz" : "";
}

/// A reported value or a counter: whole numbers in full, others to seven digits.
inline std::string figure_text(const std::optional<double>& value) {
  if (!value) return "";
  if (*value == std::round(*value) && std::abs(*value) < 1e15) return text::fixed(*value, 0);
  return text::significant(*value, 7);
}

/// `skipped: ...` or `failed in check: ...`; empty for a case that is ok.
inline std::string status_text(const case_result& result) {
  if (result.status == status::ok) return "";
  return name_of(result.status) + (result.step.empty() ? "" : " in " + result.step) + ": " +
         result.reason;
}

/// What a reader must know before trusting the time of a case that is ok.
inline std::vector<std::string> caveats(const case_result& result) {
  std::vector<std::string> found;
  if (result.status != status::ok) return found;
  if (result.memory == "host") found.emplace_back("the CPU reference was timed, not a GPU");
  if (!result.verified) found.emplace_back("not verified");
  if (!result.kernel) return found;
  if (!result.kernel->gated && result.timer != "wall") {
    found.emplace_back("ungated, so the host's launch gaps are included");
  }
  if (result.kernel->stop == stats::stop_reason::not_steady) {
    found.emplace_back("not steady: the time was still drifting when the budget ran out");
  } else if (result.kernel->stop == stats::stop_reason::budget) {
    found.emplace_back("the budget ran out before the precision was reached");
  }
  return found;
}

inline constexpr const char* debug_build_warning =
    "This is a debug build: its times say little about optimised code.";

}  // namespace tare::report
