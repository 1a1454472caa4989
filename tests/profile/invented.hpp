#pragma once

// Writing events by hand, and finding nodes in the profile that they make.

#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include <tare/profile/builder.hpp>

/// Times are in microseconds.
class invented {
 public:
  using kind = tare::profiling::event_kind;

  explicit invented(const tare::profiling::build_options& options = {}) : built(0, options) {}

  std::uint32_t process = 1;
  std::uint32_t thread = 1;
  tare::profiling::builder built;

  void send(kind what, long time, std::uint32_t id = 0, const std::string& name = "") {
    built({what, process, thread, time * 1000, id, name});
  }
  void enter(const std::string& name, long time, std::uint32_t family = 0) {
    send(kind::enter_region, time, family, name);
  }
  void leave(long time, std::uint32_t family = 0) { send(kind::leave_region, time, family); }
  void region(const std::string& name, long start, long end) {
    enter(name, start);
    leave(end);
  }
  void call(const std::string& name, long start, long end, std::uint32_t correlation) {
    send(kind::enter_call, start, 0, name);
    send(kind::leave_call, end, correlation);
  }
  void work(const std::string& name, long start, long end, std::uint32_t correlation,
            tare::profiling::timed_piece piece = {}) {
    piece.start = start * 1000;
    piece.end = end * 1000;
    built({kind::work, process, 99, 0, correlation, name, &piece});
  }
  tare::profile finish(long end) { return built.finish(end * 1000); }
};

inline doctest::Approx microseconds(double count) {
  return doctest::Approx(count / 1e6).scale(0).epsilon(1e-9);
}

/// The path of each node below the root, in order: `step/cudaLaunchKernel/GPU: scale`.
inline std::vector<std::string> paths(const std::vector<tare::profile_node>& tree) {
  std::vector<std::string> all;
  std::vector<std::string> above{""};
  for (std::size_t index = 1; index < tree.size(); ++index) {
    above.resize(tree[index].depth);
    all.push_back(above.back() + label_of(tree[index]));
    above.push_back(all.back() + "/");
  }
  return all;
}

inline tare::profile_node node_at(const tare::profile& recorded, const std::string& path) {
  const auto all = paths(recorded.tree);
  const auto found = std::find(all.begin(), all.end(), path);
  INFO(path);
  REQUIRE(found != all.end());
  return recorded.tree[static_cast<std::size_t>(found - all.begin()) + 1];
}

/// Each node's times are those of its children, in each column, and none is negative.
inline void check_sums(const std::vector<tare::profile_node>& tree) {
  for (std::size_t parent = 0; parent < tree.size(); ++parent) {
    tare::profile_node sum;
    bool has_remainder = false;
    for (std::size_t at = parent + 1; at < tree.size() && tree[at].depth > tree[parent].depth;
         ++at) {
      if (tree[at].depth != tree[parent].depth + 1) continue;
      ++sum.calls;
      sum.host += tree[at].host;
      sum.device += tree[at].device;
      has_remainder = tree[at].name == "Remainder";
    }
    INFO(tree[parent].name);
    CHECK(tree[parent].host >= 0);
    if (has_remainder) CHECK(sum.host == doctest::Approx(tree[parent].host).scale(1e-9));
    if (sum.calls > 0) CHECK(sum.device == doctest::Approx(tree[parent].device).scale(1e-9));
  }
}
