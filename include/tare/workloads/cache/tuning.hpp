#pragma once

// How much the cache workloads do in one launch.

#include <cstddef>

#include <tare/result/device_info.hpp>

namespace tare::workloads::caches::tuning {

/// Bytes that a multiprocessor moves where L1 may serve them. At 128 bytes a cycle that is half a
/// million cycles, beside which the launch and the first, cold round cost under 2%.
inline constexpr std::size_t l1_bytes = std::size_t{64} << 20U;

/// The same where L1 cannot. L2 is at least twice as slow, and DRAM ten times.
inline constexpr std::size_t far_bytes = std::size_t{16} << 20U;

/// A footprint is crossed at least this often, so that what one launch leaves matters little.
inline constexpr std::size_t fewest_rounds = 4;

/// Loads of a thread whose block reads one piece of a footprint and ends: enough to fill the
/// queues, and so few that the blocks keep to the order of the footprint.
inline constexpr std::size_t piece_step = 8;

/// Loads in a turn of a thread's loop. Those left over go one at a time, so a piece is one turn.
inline constexpr int unrolled_loads = piece_step;

/// The same for `int` through L1, which is so quick that counting shorter turns would slow it.
inline constexpr int unrolled_l1_loads = 32;

/// Hops of the pointer chase. They take 70 µs in L1, far above a clock's step, and 2 ms in DRAM.
inline constexpr std::size_t hops = 4096;

/// No L1 is larger. A device states only its shared memory, which is most of the same array.
inline std::size_t l1_bound(const device_info& device) {
  return 3 * device.shared_bytes_per_multiprocessor / 2;
}

}  // namespace tare::workloads::caches::tuning
