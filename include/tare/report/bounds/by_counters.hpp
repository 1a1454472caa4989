#pragma once

// What bounds a kernel, by its counters: the busiest unit if that is busy enough, or else what
// keeps all the units waiting.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include <tare/report/bounds/overheads.hpp>
#include <tare/report/bounds/verdict.hpp>

namespace tare::report::bounds {

namespace detail {

/// A part of the card that has a peak rate.
struct unit {
  enum class kind : std::uint8_t { memory, on_chip_memory, arithmetic };

  explain_metric use;
  const char* name;
  kind is;
  const char* advice;
  /// The unit whose use takes in this one's. This one is named if it makes up most of that.
  const char* part_of = nullptr;
};

// clang-format off
inline constexpr std::array units{
    unit{metric::dram, "DRAM", unit::kind::memory,
         "move fewer bytes: use narrower types, reuse data, or fuse kernels"},
    unit{metric::l2, "L2", unit::kind::memory,
         "reuse data in shared memory or registers"},
    unit{metric::atomics, "atomics in L2", unit::kind::memory,
         "combine values in each warp or block first, or spread them over more addresses"},
    unit{metric::l1, "L1", unit::kind::on_chip_memory,
         "reuse data in registers, and load it in wider pieces"},
    unit{metric::shared, "shared memory", unit::kind::on_chip_memory,
         "reuse data in registers, and load it in wider pieces", metric::l1.name},
    unit{metric::constants, "the constant cache", unit::kind::on_chip_memory,
         "have a warp's threads read one address, or move the table to shared memory"},
    unit{metric::load_store, "the load/store pipe", unit::kind::on_chip_memory,
         "use fewer and wider loads, stores and shuffles"},
    unit{metric::issue, "instruction issue", unit::kind::arithmetic,
         "execute fewer instructions: unroll, simplify indexing, and give a thread more elements"},
    unit{metric::fma, "the FP32 pipe", unit::kind::arithmetic,
         "do less arithmetic, or move it to half precision or the tensor cores", metric::issue.name},
    unit{metric::fma_heavy, "the integer multiply pipe", unit::kind::arithmetic,
         "do fewer integer multiplications and divisions", metric::issue.name},
    unit{metric::alu, "the integer and logic pipe", unit::kind::arithmetic,
         "do fewer integer, logic and comparison operations", metric::issue.name},
    unit{metric::fp16, "the FP16 pipe", unit::kind::arithmetic,
         "do less arithmetic, or move it to the tensor cores", metric::issue.name},
    unit{metric::fp64, "the FP64 pipe", unit::kind::arithmetic,
         "use float where it will do, and look for constants that lack an f", metric::issue.name},
    unit{metric::special, "the special-function pipe", unit::kind::arithmetic,
         "use fewer transcendental functions, divisions and conversions", metric::issue.name},
    unit{metric::tensor, "the tensor cores", unit::kind::arithmetic,
         "do fewer products, or use a narrower format", metric::issue.name}};
// clang-format on

inline const unit& busiest_unit(const readings& seen) {
  const auto use = [&](const unit& each) { return seen.share(each.use); };
  const unit* busiest = &*std::ranges::max_element(units, {}, use);
  const bool streams = seen.share(metric::dram) >= threshold::streaming * use(*busiest);
  if (busiest->use.name == metric::l2.name && streams) return units.front();
  const unit* named = busiest;
  double needed = threshold::leading_part * use(*busiest);
  for (const unit& each : units) {
    if (each.part_of != busiest->use.name || use(each) < needed) continue;
    named = &each;
    needed = use(each);
  }
  return *named;
}

inline verdict bound_by_unit(const readings& seen, const unit& busiest) {
  verdict found{std::string("bound by ") + busiest.name + ", at " +
                    percent(seen.share(busiest.use)) + " of peak",
                busiest.advice};
  switch (busiest.is) {
    case unit::kind::memory:
      found.with(seen, {spills, uncoalesced_loads, uncoalesced_stores});
      break;
    case unit::kind::on_chip_memory:
      found.with(seen, {bank_conflicts, spills, uncoalesced_loads, uncoalesced_stores});
      break;
    case unit::kind::arithmetic: found.with(seen, {divergence, spills}); break;
  }
  if (seen.share(busiest.use) < threshold::saturated_share) {
    found.with(seen, {small_grid, low_occupancy});
  }
  return found;
}

/// A reason for which a warp cannot issue.
struct stall {
  explain_metric cycles;
  const char* doing;
  const char* advice;
};

// clang-format off
inline constexpr std::array stalls{
    stall{metric::memory_wait, "waiting for loads",
          "keep more loads in flight: make them wider, or give a thread several that are independent"},
    stall{metric::shared_wait, "waiting for shared memory or special functions",
          "give a thread independent work to do meanwhile"},
    stall{metric::result_wait, "waiting for their last instruction's result",
          "give a thread several independent chains of arithmetic"},
    stall{metric::barrier_wait, "at barriers",
          "even out the warps' work between barriers, or use fewer barriers or smaller blocks"},
    stall{metric::fence_wait, "at memory fences", "use fewer fences, or ones of narrower scope"},
    stall{metric::queue_wait, "queueing to load or store", "use fewer and wider loads and stores"},
    stall{metric::fetch_wait, "waiting for instructions", "unroll and inline less"},
    stall{metric::sleep, "asleep", "sleep less"}};
// clang-format on

inline const stall& longest_stall(const readings& seen) {
  return *std::ranges::max_element(stalls, {},
                                   [&](const stall& each) { return seen[each.cycles]; });
}

inline std::optional<finding> main_stall(const readings& seen) {
  const stall& longest = longest_stall(seen);
  const double share = std::min(seen.ratio(longest.cycles, metric::warp_cycles), 1.0);
  if (share < threshold::notable_stall) return std::nullopt;
  return finding{"warps spend " + percent(share) + " of their time " + longest.doing, ""};
}

}  // namespace detail

/// The case must have been counted.
inline verdict judge_by_counters(const readings& seen) {
  const detail::unit& busiest = detail::busiest_unit(seen);
  const double use = seen.share(busiest.use);
  if (std::max(use, seen.share(metric::l2)) >= threshold::bounding_share)
    return detail::bound_by_unit(seen, busiest);
  if (const auto found = launch_cost(seen)) return *found;

  const std::string nearest =
      ", with no unit above " + percent(use) + " of peak (" + busiest.name + ")";
  const char* const advice = detail::longest_stall(seen).advice;
  if (multiprocessors_used(seen.kernel()) < threshold::enough_multiprocessors) {
    return verdict{"bound by too few blocks" + nearest, advice}.with(
        seen, {small_grid, detail::main_stall});
  }
  if (uneven_blocks(seen)) {
    return verdict{"bound by its slowest blocks" + nearest, advice}.with(seen, {uneven_blocks});
  }
  return verdict{"bound by latency" + nearest, advice}.with(
      seen, {detail::main_stall, small_grid, low_occupancy, spills, bank_conflicts,
             uncoalesced_loads, uncoalesced_stores, divergence});
}

}  // namespace tare::report::bounds
