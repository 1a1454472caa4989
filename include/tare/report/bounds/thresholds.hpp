#pragma once

// The numbers by which a kernel is judged. Shares are from 0 to 1.

#include <cstddef>

namespace tare::report::threshold {

/// A unit that is this busy is the bound. Under it, Nsight Compute too speaks of latency.
inline constexpr double bounding_share = 0.6;
/// The same for the busiest of L2's atomic units, which float additions to one address hold to 33%.
inline constexpr double bounding_atomics = 0.25;
/// Tuned library kernels reach 80 to 95% of a peak, so from here only less work will help.
inline constexpr double saturated_share = 0.8;
/// A pipe takes an issue slot for each instruction, and so issue is never far behind the busiest
/// pipe; nor is L1 behind its parts. The part is named if it has this much of the whole's share.
inline constexpr double leading_part = 0.85;

/// All that DRAM moves passes through L2, which on an H200 then reads up to 1.6 times as busy. So
/// DRAM is named if it has this much of L2's share.
inline constexpr double streaming = 0.6;

/// Seconds. An empty kernel takes 1 to 2 µs from start to end, and one load from DRAM and one store
/// add about as much again.
inline constexpr double short_launch = 3.5e-6;
/// Seconds. The host takes 2 to 5 µs to queue a launch, and the device less to start it.
inline constexpr double launch_gap = 10e-6;
/// One wait for the device costs the host about as much as this many launches.
inline constexpr std::size_t launches_in_a_wait = 4;
/// Seconds for each block. An H200 starts one every 0.60 ns at the most, however little it does.
inline constexpr double short_block = 0.7e-9;
/// A part of the time that is larger than this is what bounds the whole.
inline constexpr double most_of_the_time = 0.5;

/// A grid is too small if it leaves a quarter of the multiprocessors without a block.
inline constexpr double enough_multiprocessors = 0.75;
/// With half of a multiprocessor's warps resident, more seldom hide more latency.
inline constexpr double enough_occupancy = 0.5;

/// A reason for waiting is named if warps spend this much of their time on it.
inline constexpr double notable_stall = 0.25;

/// Of a sector's 32 bytes. Coalesced accesses that are not aligned still use 25.6.
inline constexpr double coalesced_bytes = 20;
/// For each request of a warp: 32 floats side by side. Threads that share an address, or are
/// switched off, also use little of a sector, but ask for fewer.
inline constexpr double coalesced_sectors = 4;
/// Accesses that make up less of L1's traffic than this are not worth changing.
inline constexpr double notable_traffic = 0.25;
/// Wavefronts for each that is needed. The counter takes in clashes with L1's own fills too, which
/// add up to a third in kernels with no conflict.
inline constexpr double conflict_ways = 1.5;
/// Shared memory that is less busy than this holds nothing up, whatever its conflicts.
inline constexpr double notable_shared_use = 0.2;
/// Of a warp's 32. Ragged edges and the last steps of a reduction leave more than this.
inline constexpr double converged_threads = 24;

}  // namespace tare::report::threshold
