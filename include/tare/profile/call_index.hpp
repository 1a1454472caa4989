#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include <tare/profile/call_tree.hpp>

namespace tare::profiling {

/// A CUDA call that has returned.
struct finished_call {
  tree_node* node = nullptr;
  nanoseconds start = 0;
  nanoseconds duration = 0;
  std::uint32_t correlation = 0;
  bool matched = false;  ///< some of its work has been seen
};

/// One process's calls by correlation id, in bounded memory. A call cannot be forgotten when its
/// work comes, as a graph launch has more; so the recent ones are kept, and older ones that may
/// have more.
class call_index {
 public:
  static constexpr std::size_t recent_calls = std::size_t{1} << 18U;

  void add(const finished_call& call) {
    const std::size_t slot = call.correlation % recent_calls;
    if (slot >= recent_.size()) recent_.resize(slot + 1);
    finished_call& held = recent_[slot];
    if (expects_work(held)) keep_waiting(held);
    held = call;
  }

  /// Null if the call is not known, or not yet.
  const finished_call* match(std::uint32_t correlation) {
    const std::size_t slot = correlation % recent_calls;
    if (slot < recent_.size()) {
      finished_call& held = recent_[slot];
      if (held.node != nullptr && held.correlation == correlation) {
        held.matched = true;
        return &held;
      }
    }
    const auto found = waiting_.find(correlation);
    return found == waiting_.end() ? nullptr : &found->second;
  }

 private:
  static bool expects_work(const finished_call& call) {
    if (call.node == nullptr || call.node->role != call_role::queues_work) return false;
    return !call.matched || call.node->name.ends_with("GraphLaunch");
  }

  /// So many of them are graphs that ran long ago, or launches that were captured and never ran.
  void keep_waiting(const finished_call& call) {
    if (waiting_.size() == recent_calls) waiting_.clear();
    waiting_[call.correlation] = call;
  }

  std::vector<finished_call> recent_;
  std::unordered_map<std::uint32_t, finished_call> waiting_;
};

}  // namespace tare::profiling
