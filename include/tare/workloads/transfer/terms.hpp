#pragma once

// The numbers that the data-transfer workloads have in common.

#include <cstddef>
#include <limits>

namespace tare::workloads::detail {

/// Every scalar of the published kernels.
inline constexpr float factor = 1.1F;

/// Twice the largest relative error of one rounding. Tolerances are multiples of it.
inline constexpr double epsilon = std::numeric_limits<float>::epsilon();

/// The multiply-adds that are worth a host thread of their own.
inline constexpr std::size_t terms_per_thread = std::size_t{1} << 18U;

}  // namespace tare::workloads::detail
