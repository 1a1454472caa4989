#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/cupti/call_role.hpp>
#include <tare/profile/event.hpp>
#include <tare/result/profile.hpp>
#include <tare/support/demangle.hpp>
#include <tare/support/kernel_name.hpp>

namespace tare::profiling {

/// Running statistics of durations.
struct tally {
  std::size_t count = 0;
  nanoseconds total = 0;
  nanoseconds min = 0;
  nanoseconds max = 0;
  nanoseconds first = 0;
  double squares = 0;  ///< of the distances from `first`, which keeps a small variance accurate

  void add(nanoseconds duration) {
    if (count++ == 0) first = min = max = duration;
    total += duration;
    min = std::min(min, duration);
    max = std::max(max, duration);
    const auto distance = static_cast<double>(duration - first);
    squares += distance * distance;
  }

  /// In seconds.
  [[nodiscard]] double mean() const {
    return count == 0 ? 0 : seconds(total) / static_cast<double>(count);
  }

  /// Of the calls themselves, as they are all there are; in seconds squared.
  [[nodiscard]] double variance() const {
    if (count == 0) return 0;
    const double shift = mean() - seconds(first);
    return std::max(0.0, squares / 1e18 / static_cast<double>(count) - shift * shift);
  }
};

struct tree_node {
  std::string name;  ///< a kernel's is mangled
  node_kind kind = node_kind::root;
  call_role role = call_role::other;
  tally times{};
  std::vector<tree_node*> children{};
};

/// A node's names and kind as a reader sees them.
inline profile_node identity_of(const tree_node& node) {
  if (node.kind == node_kind::kernel) {
    const std::string full_name = demangle(node.name.c_str());
    return {text::short_kernel_name(full_name), full_name, node.kind};
  }
  const bool waits = node.role == call_role::device_wait || node.role == call_role::narrow_wait;
  return {node.name, "", waits ? node_kind::wait : node.kind};
}

/// Nodes that merge by name and parent. They stay where they are for as long as the tree lives.
class call_tree {
 public:
  /// Past this many nodes, new names share one node under each parent. Names that hold a counter
  /// would otherwise take memory without end.
  static constexpr std::size_t max_nodes = 200'000;

  explicit call_tree(const char* root_name) { nodes_.push_back({root_name}); }

  [[nodiscard]] tree_node& root() { return nodes_.front(); }
  [[nodiscard]] bool overflowed() const { return overflowed_; }

  tree_node& child(tree_node& parent, node_kind kind, std::string_view name) {
    tree_node* const known = find(parent, kind, name);
    return known != nullptr ? *known : add(parent, kind, name);
  }

  /// As `profile::tree` holds it.
  [[nodiscard]] std::vector<profile_node> flattened() const {
    std::vector<profile_node> list;
    flatten(describe(nodes_.front(), 0), list);
    return list;
  }

 private:
  struct key {
    const tree_node* parent;
    node_kind kind;
    std::string_view name;
    bool operator==(const key&) const = default;
  };
  struct key_hash {
    std::size_t operator()(const key& of) const {
      return std::hash<std::string_view>{}(of.name) ^ std::hash<const void*>{}(of.parent);
    }
  };

  tree_node* find(const tree_node& parent, node_kind kind, std::string_view name) const {
    constexpr std::size_t few = 8;  // comparing so many names is quicker than hashing one
    if (parent.children.size() > few) {
      const auto found = index_.find({&parent, kind, name});
      return found == index_.end() ? nullptr : found->second;
    }
    for (tree_node* each : parent.children) {
      if (each->kind == kind && each->name == name) return each;
    }
    return nullptr;
  }

  [[gnu::noinline]] tree_node& add(tree_node& parent, node_kind kind, std::string_view name) {
    // The names of calls are few, and findings rest on them.
    if (nodes_.size() >= max_nodes && kind != node_kind::call) {
      overflowed_ = true;
      name = "(other names)";
      if (tree_node* shared = find(parent, kind, name)) return *shared;
    }
    const call_role role = kind == node_kind::call ? role_of(name) : call_role::other;
    tree_node& made = nodes_.emplace_back(tree_node{std::string(name), kind, role});
    parent.children.push_back(&made);
    index_.emplace(key{&parent, kind, made.name}, &made);
    return made;
  }

  static nanoseconds device_time(const tree_node& node) {
    nanoseconds total = is_device_work(node.kind) ? node.times.total : 0;
    for (const tree_node* each : node.children) total += device_time(*each);
    return total;
  }

  struct described {
    const tree_node* source;
    profile_node node;
  };

  static described describe(const tree_node& node, std::size_t depth) {
    const tally& times = node.times;
    profile_node shown = identity_of(node);
    shown.depth = depth;
    shown.calls = times.count;
    shown.host = is_device_work(node.kind) ? 0 : seconds(times.total);
    shown.device = seconds(device_time(node));
    shown.min = seconds(times.min);
    shown.max = seconds(times.max);
    shown.mean = times.mean();
    shown.variance = times.variance();
    return {&node, std::move(shown)};
  }

  static void flatten(const described& parent, std::vector<profile_node>& list) {
    list.push_back(parent.node);
    const std::size_t depth = parent.node.depth + 1;
    std::vector<described> children;
    std::vector<const described*> order;
    children.reserve(parent.source->children.size());
    nanoseconds rest = parent.source->times.total;
    bool host_children = false;
    for (const tree_node* each : parent.source->children) {
      order.push_back(&children.emplace_back(describe(*each, depth)));
      if (is_device_work(each->kind)) continue;
      rest -= each->times.total;
      host_children = true;
    }
    std::sort(order.begin(), order.end(), [](const described* a, const described* b) {
      const double first = std::max(a->node.host, a->node.device);
      const double second = std::max(b->node.host, b->node.device);
      return first != second ? first > second : a->node.name < b->node.name;
    });
    for (const described* each : order) flatten(*each, list);
    if (!host_children) return;
    list.push_back(
        {.name = "Remainder", .kind = node_kind::remainder, .depth = depth, .host = seconds(rest)});
  }

  std::deque<tree_node> nodes_;
  std::unordered_map<key, tree_node*, key_hash> index_;
  bool overflowed_ = false;
};

}  // namespace tare::profiling
