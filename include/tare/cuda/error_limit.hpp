#pragma once

// How far a value may be from the reference's, in one formula for the host and the device.

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace tare::detail {

/// The error allowed in an element is `absolute` plus a share of each of three magnitudes.
struct error_limit {
  double absolute = 0;
  double of_expected = 0;
  double of_before = 0;     ///< of what an `inout` element held before the run
  double of_change = 0;     ///< of the difference between those two
  bool non_finite = false;  ///< a NaN or an infinity passes where the reference has the same

  [[nodiscard]] __host__ __device__ double allowed(double expected, double before) const {
    if (!std::isfinite(before)) before = 0;
    return absolute + of_expected * std::fabs(expected) + of_before * std::fabs(before) +
           of_change * std::fabs(expected - before);
  }

  /// An element's error over what is allowed. It passes up to 1. The share is never NaN.
  [[nodiscard]] __host__ __device__ double share(double expected, double before,
                                                 double actual) const {
    if (std::isfinite(expected) && std::isfinite(actual)) {
      return expected == actual ? 0 : std::fabs(actual - expected) / allowed(expected, before);
    }
    const bool same = expected == actual || (std::isnan(expected) && std::isnan(actual));
    return non_finite && same ? 0 : HUGE_VAL;
  }
};

/// The reals that the device can compare.
enum class real_format : std::uint8_t { none, f16, bf16, f32, f64 };

/// A buffer of reals and the reference's answer for it, both where the body runs.
struct real_comparison {
  real_format format = real_format::none;
  std::size_t count = 0;
  error_limit limit;
  const std::byte* expected = nullptr;
  const std::byte* before = nullptr;  ///< null unless the buffer is `inout`
  const std::byte* actual = nullptr;
};

}  // namespace tare::detail
