#pragma once

// From the launches of one traced run to the facts of its kernels.

#include <cstddef>
#include <vector>

#include <tare/cupti/launched_functions.hpp>
#include <tare/cupti/traced_sample.hpp>
#include <tare/result/kernel_facts.hpp>
#include <tare/sampling/occupancy.hpp>
#include <tare/support/demangle.hpp>

namespace tare::detail {

/// The launches of one kernel.
struct launch_tally {
  const cupti::kernel_launch* longest;
  std::size_t count;
  double time;
};

/// A tally for each kernel that `sample` launched.
inline std::vector<launch_tally> tally_launches(const std::vector<cupti::kernel_launch>& launches,
                                                const cupti::traced_sample& sample) {
  std::vector<launch_tally> tallies;
  for (const cupti::kernel_launch& launch : launches) {
    if (!sample.queued(launch.correlation)) continue;
    std::size_t at = 0;
    while (at < tallies.size() && tallies[at].longest->symbol != launch.symbol) ++at;
    if (at == tallies.size()) tallies.push_back({&launch, 0, 0});
    launch_tally& tally = tallies[at];
    ++tally.count;
    tally.time += launch.time;
    if (launch.time > tally.longest->time) tally.longest = &launch;
  }
  return tallies;
}

/// The kernels of `sample` that took longest, in that order. `launches` may hold others too.
inline std::vector<kernel_facts> list_kernels(const std::vector<cupti::kernel_launch>& launches,
                                              const cupti::traced_sample& sample,
                                              const cupti::launched_functions& functions,
                                              const cudaOccDeviceProp& card) {
  std::vector<launch_tally> left = tally_launches(launches, sample);
  std::vector<kernel_facts> kernels;
  while (!left.empty() && kernels.size() < most_listed_kernels) {
    launch_tally* next = left.data();
    for (launch_tally& tally : left) next = tally.time > next->time ? &tally : next;
    const cupti::kernel_launch& launch = *next->longest;
    const cupti::function_facts function = functions.facts_of(launch);
    kernels.push_back({.name = demangle(launch.symbol.c_str()),
                       .launches = next->count,
                       .time = next->time,
                       .share = sample.summed > 0 ? next->time / sample.summed : 0,
                       .grid = launch.grid,
                       .block = launch.block,
                       .registers = launch.registers,
                       .static_shared_bytes = launch.static_shared_bytes,
                       .dynamic_shared_bytes = launch.dynamic_shared_bytes,
                       .local_bytes = function.local_bytes,
                       .multiprocessors = static_cast<unsigned>(card.numSms)});
    find_occupancy(card, launch, function.blocks_per_multiprocessor, kernels.back());
    *next = left.back();
    left.pop_back();
  }
  return kernels;
}

}  // namespace tare::detail
