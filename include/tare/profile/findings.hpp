#pragma once

// What a reader would otherwise have to notice in the tree.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <tare/cupti/call_role.hpp>
#include <tare/result/profile.hpp>
#include <tare/support/text.hpp>

namespace tare::profiling {

/// What findings need and a tree does not hold.
struct habits {
  std::size_t reallocations = 0;  ///< allocations that came straight after a free
  std::size_t pageable_copies = 0;
  std::uint64_t pageable_bytes = 0;
  double pageable_time = 0;
};

namespace detail {

/// Set-up and tear-down do a few of everything.
inline constexpr std::size_t least_reallocations = 3;
inline constexpr std::size_t least_device_waits = 10;
/// Even back-to-back launches leave gaps of a microsecond or two.
inline constexpr double least_idle_share = 0.25;
/// Of the time in which the GPU was in use. Start-up would hide everything in a short program.
inline constexpr double least_share = 0.01;

struct call_total {
  std::size_t calls = 0;
  double time = 0;
  double repeats = 0;  ///< less the longest call of each node, which may have made the context
  std::string place;   ///< ", most of all in 'cycle'", or nothing
};

inline call_total total_of(const std::vector<profile_node>& tree,
                           std::initializer_list<call_role> roles) {
  call_total sum;
  double most = 0;
  std::vector<const profile_node*> path;
  for (const auto& node : tree) {
    path.resize(node.depth);
    path.push_back(&node);
    if (node.kind != node_kind::call && node.kind != node_kind::wait) continue;
    if (std::ranges::find(roles, role_of(node.name)) == roles.end()) continue;
    sum.calls += node.calls;
    sum.time += node.host;
    sum.repeats += node.host - node.max;
    if (node.host - node.max <= most) continue;
    most = node.host - node.max;
    sum.place = node.depth > 1 ? ", most of all in '" + path[node.depth - 1]->name + "'" : "";
  }
  return sum;
}

}  // namespace detail

/// By descending time at stake; but an idle GPU comes last, as the others are among its causes.
inline std::vector<finding> find_costs(const std::vector<profile_node>& tree,
                                       const profile_summary& summary, const habits& seen) {
  double in_use = 0;
  for (const auto& use : summary.devices) in_use = std::max(in_use, use.busy + use.idle);
  const double least = detail::least_share * (in_use > 0 ? in_use : summary.wall);
  std::vector<finding> found;
  const auto add = [&](const char* topic, double time, const char* title, const std::string& rest) {
    if (time < least) return;
    const auto after = std::ranges::find_if(found, [&](const finding& other) {
      return other.time < time && topic != std::string_view("idle_gpu");
    });
    found.insert(after, {topic, time,
                         title + (": " + text::time(time)) + " (" +
                             text::percent(time / summary.wall) + " of the run). " + rest});
  };

  if (seen.reallocations >= detail::least_reallocations) {
    const auto sum = detail::total_of(tree, {call_role::allocates, call_role::frees});
    add("allocation", sum.repeats, "Allocation in a loop",
        std::to_string(sum.calls) + " calls allocate or free memory" + sum.place +
            ", and a free also waits for the device. Allocate once, or use cudaMallocAsync.");
  }
  if (const auto sum = detail::total_of(tree, {call_role::device_wait});
      sum.calls >= detail::least_device_waits) {
    add("device_wait", sum.time, "Device-wide waits",
        "The host waits for the whole device " + std::to_string(sum.calls) + " times" + sum.place +
            ", and queues nothing meanwhile. Wait for a stream or an event, where a result is "
            "needed.");
  }
  if (seen.pageable_copies > 0) {
    add("pageable_copy", seen.pageable_time, "Pageable copies",
        text::bytes(static_cast<double>(seen.pageable_bytes)) +
            " went to or from pageable memory in " +
            text::counted(seen.pageable_copies, "copy", "copies") +
            ". Page-locked memory (cudaMallocHost) copies faster and does not hold the host up.");
  }
  for (const auto& use : summary.devices) {
    if (use.idle <= detail::least_idle_share * (use.busy + use.idle)) continue;
    add("idle_gpu", use.idle, "Idle GPU",
        "GPU " + std::to_string(use.device) + " ran nothing for " +
            text::percent(use.idle / (use.busy + use.idle), 0) +
            " of the time between its first work and its last. Queue work further ahead, or "
            "launch less often: larger kernels, or a graph.");
  }
  return found;
}

}  // namespace tare::profiling
