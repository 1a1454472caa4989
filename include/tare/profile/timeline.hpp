#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <tare/profile/call_tree.hpp>

namespace tare::profiling {

/// One call, range or piece of device work, for a trace.
struct slice {
  enum class track : std::uint8_t { thread, stream, span };

  const tree_node* node = nullptr;
  nanoseconds start = 0;
  nanoseconds duration = 0;
  std::uint32_t process = 0;
  std::uint32_t lane = 0;         ///< a thread, or a stream
  std::uint32_t correlation = 0;  ///< which ties work to its call; otherwise 0
  std::uint16_t device = 0;
  track on = track::thread;
};

struct timeline {
  /// About 500 MB of JSON, which is near what a browser can load.
  static constexpr std::size_t max_slices = 4'000'000;

  bool wanted = false;
  nanoseconds origin = 0;  ///< the start of the profile
  std::vector<slice> slices{};
  std::size_t left_out = 0;

  void add(const slice& next) {
    if (!wanted) return;
    if (slices.size() < max_slices) {
      slices.push_back(next);
    } else {
      ++left_out;
    }
  }
};

}  // namespace tare::profiling
