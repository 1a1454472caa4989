#pragma once

// Faults of a kernel that make it reach its bound early. Each function finds one, or nothing.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include <tare/report/bounds/readings.hpp>
#include <tare/report/bounds/thresholds.hpp>

namespace tare::report::bounds {

using symptom = std::optional<finding> (*)(const readings&);

namespace detail {

/// The counters of global loads, or of global stores.
struct accesses {
  const char* noun;
  const char* verb;
  explain_metric requests;
  explain_metric sectors;
  explain_metric bytes_used;
};

inline std::optional<finding> uncoalesced(const readings& seen, const accesses& kind) {
  const double bytes = seen[kind.bytes_used];
  if (bytes <= 0 || bytes >= threshold::coalesced_bytes ||
      seen.ratio(kind.sectors, kind.requests) <= threshold::coalesced_sectors ||
      seen.ratio(kind.sectors, metric::sectors) < threshold::notable_traffic) {
    return std::nullopt;
  }
  return finding{std::string("uncoalesced ") + kind.noun + " use " + text::fixed(bytes, 1) +
                     " of each sector's 32 bytes",
                 std::string("have neighbouring threads ") + kind.verb + " neighbouring addresses"};
}

inline constexpr const char* atomics_remedy =
    "combine values in each warp or block first, or spread them over more addresses";
inline constexpr const char* local_memory_remedy =
    "allow more registers or keep fewer values, and index arrays only by constants";

}  // namespace detail

inline std::optional<finding> uncoalesced_loads(const readings& seen) {
  return detail::uncoalesced(
      seen, {"loads", "read", metric::loads, metric::load_sectors, metric::loaded_bytes});
}

inline std::optional<finding> uncoalesced_stores(const readings& seen) {
  return detail::uncoalesced(
      seen, {"stores", "write", metric::stores, metric::store_sectors, metric::stored_bytes});
}

inline std::optional<finding> bank_conflicts(const readings& seen) {
  const double needed = seen[metric::wavefronts] - seen[metric::conflicts];
  if (needed <= 0 || seen.share(metric::shared) < threshold::notable_shared_use)
    return std::nullopt;
  const double ways = seen[metric::wavefronts] / needed;
  if (ways < threshold::conflict_ways) return std::nullopt;
  return finding{"bank conflicts make shared memory do " + text::fixed(ways, 1) + " times the work",
                 "pad or swizzle the shared array"};
}

inline std::optional<finding> shared_atomics(const readings& seen) {
  const double share = std::min(seen.ratio(metric::atomic_wavefronts, metric::wavefronts), 1.0);
  if (share < threshold::notable_traffic ||
      seen.share(metric::shared) < threshold::notable_shared_use) {
    return std::nullopt;
  }
  return finding{"atomics make " + percent(share) + " of shared memory's work",
                 detail::atomics_remedy};
}

/// Shuffles go through shared memory's pipe, even in a kernel that has none.
inline std::optional<finding> shuffles(const readings& seen) {
  if (seen.kernel() == nullptr || shared_bytes(*seen.kernel()) > 0 ||
      seen.share(metric::shared) < threshold::bounding_share) {
    return std::nullopt;
  }
  return finding{"the kernel has no shared array, so that is the work of its shuffles",
                 "do more in each thread before shuffling"};
}

/// The kernel works on the host's memory, across the bus. An integrated GPU has no other.
inline std::optional<finding> host_memory(const readings& seen) {
  const double share = std::min(seen.ratio(metric::host_sectors, metric::sectors), 1.0);
  if (share < threshold::notable_traffic || !seen.find(metric::dram)) return std::nullopt;
  return finding{percent(share) + " of L1's traffic goes to the host's memory",
                 "keep the data on the device"};
}

/// By its traffic, or without counters by its size.
inline std::optional<finding> spills(const readings& seen) {
  const std::string size =
      seen.kernel() != nullptr ? size_text(seen.kernel()->local_bytes.value_or(0)) : "";
  if (!seen.counted()) {
    if (size.empty()) return std::nullopt;
    return finding{"a thread has " + size + " of " + local_memory, detail::local_memory_remedy};
  }
  const double traffic = seen.ratio(metric::local_load_sectors, metric::sectors) +
                         seen.ratio(metric::local_store_sectors, metric::sectors);
  if (traffic < threshold::notable_traffic) return std::nullopt;
  return finding{local_memory + (size.empty() ? "" : ", " + size + " a thread,") + " makes " +
                     percent(traffic) + " of L1's traffic",
                 detail::local_memory_remedy};
}

/// Threads are idle because they branch apart, or because the block does not fill its warps.
inline std::optional<finding> divergence(const readings& seen) {
  constexpr double warp = 32;
  const double active = seen.ratio(metric::thread_instructions, metric::instructions);
  const double block = seen.kernel() != nullptr ? seen.kernel()->block.count() : warp;
  const double present = block / std::max(std::ceil(block / warp), 1.0);
  if (present < threshold::converged_threads) {
    return finding{"blocks of " + text::fixed(block, 0) + " fill only " + percent(present / warp) +
                       " of their warps' lanes",
                   "make the block a multiple of 32 threads"};
  }
  if (active <= 0 || active >= threshold::converged_threads) return std::nullopt;
  return finding{"divergence leaves " + text::fixed(active, 1) + " of a warp's 32 threads active",
                 "give the threads of a warp the same path and the same amount of work"};
}

/// The kernel's resources keep a multiprocessor from holding many warps.
inline std::optional<finding> low_occupancy(const readings& seen) {
  const kernel_facts* kernel = seen.kernel();
  if (kernel == nullptr || kernel->occupancy_limits.empty()) return std::nullopt;
  const double occupancy = kernel->occupancy.value_or(1);
  if (occupancy >= threshold::enough_occupancy) return std::nullopt;
  const std::string& limit = kernel->occupancy_limits.front();
  return finding{"occupancy is held to " + percent(occupancy) + " by " + limits_text(*kernel),
                 limit == occupancy_limit::block_size ? "use blocks of 128 to 512 threads"
                 : limit == occupancy_limit::shared_memory
                     ? "use less shared memory for each thread"
                     : "use fewer " + limit};
}

/// The share of the card's multiprocessors that get a block; 1 if it is not known.
inline double multiprocessors_used(const kernel_facts* kernel) {
  if (kernel == nullptr || kernel->multiprocessors == 0) return 1;
  return std::min(kernel->grid.count() / kernel->multiprocessors, 1.0);
}

/// The grid leaves multiprocessors without a block, or with far fewer warps than they could hold.
inline std::optional<finding> small_grid(const readings& seen) {
  const kernel_facts* kernel = seen.kernel();
  if (kernel == nullptr || kernel->multiprocessors == 0) return std::nullopt;
  const double blocks = kernel->grid.count();
  const std::string grid = "the grid has " + text::fixed(blocks, 0) +
                           (blocks == 1 ? " block for " : " blocks for ") +
                           std::to_string(kernel->multiprocessors) + " multiprocessors";
  if (multiprocessors_used(kernel) < threshold::enough_multiprocessors) {
    return finding{grid, "split the work among more blocks"};
  }
  const double room =
      static_cast<double>(kernel->multiprocessors) * kernel->blocks_per_multiprocessor;
  const double occupancy = kernel->occupancy.value_or(0) * blocks / std::max(room, 1.0);
  if (blocks >= room || occupancy >= threshold::enough_occupancy) return std::nullopt;
  return finding{grid + ", which fills " + percent(occupancy) + " of their warps",
                 "launch more blocks, or larger ones"};
}

/// Every multiprocessor gets a block, but many finish long before the last.
inline std::optional<finding> uneven_blocks(const readings& seen) {
  const double active = seen.share(metric::sm_active);
  if (active <= 0 || active >= threshold::bounding_share) return std::nullopt;
  return finding{"the multiprocessors have work for only " + percent(active) + " of the time",
                 "even out the blocks' work, or cut it into more and smaller blocks"};
}

}  // namespace tare::report::bounds
