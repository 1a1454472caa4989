#pragma once

// A case's rates, beside its card's peaks.

#include <array>
#include <cstddef>
#include <optional>

#include <tare/result/case_result.hpp>

namespace tare::report {

/// `amount` for each second of kernel time; nothing if either is unknown.
inline std::optional<double> per_second(const case_result& result, std::size_t amount) {
  if (!result.kernel || amount == 0 || result.kernel->median <= 0) return std::nullopt;
  return static_cast<double>(amount) / result.kernel->median;
}

/// `FP32`, `tensor BF16`
inline const char* label_of(arithmetic_kind kind) {
  return std::array{"FP32",        "FP64",        "tensor FP64", "tensor TF32",
                    "tensor FP16", "tensor BF16", "tensor FP8",  "tensor INT8"}
      .at(static_cast<std::size_t>(kind));
}

/// The card's peak in the arithmetic that the work names; 0 if it is not known.
inline double compute_peak(const case_result& result) {
  return result.work.arithmetic == arithmetic_kind::fp32
             ? result.peak_flops.value_or(0)
             : result.arithmetic_peaks.of(result.work.arithmetic);
}

/// The rate of `amount` over `peak`; 0 if either is unknown.
inline double share_of_peak(const case_result& result, std::size_t amount, double peak) {
  return peak > 0 ? per_second(result, amount).value_or(0) / peak : 0;
}

inline double bandwidth_share(const case_result& result) {
  return share_of_peak(result, result.work.bytes, result.peak_bytes_per_second.value_or(0));
}

inline double compute_share(const case_result& result) {
  return share_of_peak(result, result.work.flops, compute_peak(result));
}

/// No DRAM moves data that fast.
inline bool served_by_cache(const case_result& result) { return bandwidth_share(result) > 1; }

/// The card cannot do that many FLOPs in that arithmetic. What rounds to 100% is within the noise.
inline bool above_compute_peak(const case_result& result) { return compute_share(result) >= 1.005; }

}  // namespace tare::report
