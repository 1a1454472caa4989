#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include <tare/cuda/launch.hpp>

namespace tare::workloads::caches {

/// A footprint in bytes, or as a multiple of the device's L2. With neither it is as large as L2.
struct footprint_size {
  std::optional<std::size_t> bytes;
  std::optional<double> times_l2;

  /// How many pieces of `piece_bytes` cover it.
  [[nodiscard]] std::size_t pieces(const device_info& device, std::size_t piece_bytes) const {
    constexpr std::size_t grain = 64 << 10;  // whole pieces of every sweep, so that they agree
    const double scaled = times_l2.value_or(1) * static_cast<double>(device.l2_bytes);
    const std::size_t wanted =
        bytes.value_or(ceil_div(static_cast<std::size_t>(scaled), grain) * grain);
    return std::max<std::size_t>(ceil_div(wanted, piece_bytes), 1);
  }
};

}  // namespace tare::workloads::caches
