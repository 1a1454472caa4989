#pragma once

// Where the time of a run went. Times are in seconds.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tare {

enum class node_kind : std::uint8_t {
  root,
  region,
  call,  ///< to CUDA
  wait,  ///< a call that only waits for the device
  kernel,
  copy,
  memset,
  remainder  ///< the host time of its parent that no sibling accounts for
};

inline const char* name_of(node_kind kind) {
  return std::array{"root", "region", "call", "wait", "kernel", "copy", "memset", "remainder"}.at(
      static_cast<std::size_t>(kind));
}

inline bool is_device_work(node_kind kind) {
  return kind == node_kind::kernel || kind == node_kind::copy || kind == node_kind::memset;
}

/// Every call that has one name and one parent.
struct profile_node {
  std::string name;       ///< a kernel's is shortened
  std::string full_name;  ///< of a kernel; otherwise empty
  node_kind kind = node_kind::region;
  std::size_t depth = 0;
  std::size_t calls = 0;  ///< 0 for a remainder
  double host = 0;        ///< with its children's; 0 for device work
  double device = 0;      ///< the work that it and its children started
  // Of one call: on the device for device work, and otherwise on the host.
  double min = 0;
  double max = 0;
  double mean = 0;
  double variance = 0;

  [[nodiscard]] double deviation() const { return std::sqrt(variance); }
};

/// A node's name as a tree shows it: `GPU: scale`, `wait: cudaStreamSynchronize`.
inline std::string label_of(const profile_node& node) {
  if (is_device_work(node.kind)) return "GPU: " + node.name;
  return node.kind == node_kind::wait ? "wait: " + node.name : node.name;
}

/// What one process did with one GPU, from the start of its first work to the end of its last.
struct device_use {
  std::uint32_t process = 0;
  std::uint32_t device = 0;
  double busy = 0;        ///< something ran
  double idle = 0;        ///< nothing ran
  double overlapped = 0;  ///< the durations of all work, less `busy`
};

struct profile_summary {
  double wall = 0;  ///< the root's host time is longer where threads ran side by side
  std::size_t processes = 0;
  std::size_t threads = 0;
  std::size_t launches = 0;  ///< of kernels
  std::size_t copies = 0;
  std::size_t memsets = 0;
  std::size_t dropped = 0;     ///< records that were lost
  std::size_t unbalanced = 0;  ///< ranges that never ended, and ends of no range
  std::vector<device_use> devices;
};

/// Something that costs time, and what to do about it.
struct finding {
  std::string topic;  ///< allocation, device_wait, pageable_copy or idle_gpu
  double time = 0;    ///< at stake
  std::string text;   ///< whole sentences, with the figures in them
};

/// Every launch of one kernel.
struct kernel_total {
  std::string name;
  std::string full_name;
  std::size_t launches = 0;
  double total = 0;  ///< on the device
  double share = 0;  ///< of all kernels' time
  /// The host time of the call that first launched it, which pays for loading it.
  std::optional<double> first_launch;
};

struct kernel_launch {
  std::size_t kernel = 0;  ///< an index into `launch_log::kernels`
  double start = 0;        ///< since the start of the profile
  double duration = 0;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t registers = 0;     ///< of a thread
  std::uint32_t shared_bytes = 0;  ///< of a block, static and dynamic
  std::uint32_t stream = 0;
};

struct launch_log {
  std::vector<kernel_total> kernels;    ///< over all launches, by descending total
  std::vector<kernel_launch> launches;  ///< by start; the first of them, if there were very many
};

struct profile {
  /// Depth first, the root first, siblings by descending time and a remainder last. A node's parent
  /// is the nearest one before it that is less deep. Empty if no tree was asked for.
  std::vector<profile_node> tree;
  /// NVTX start/end ranges. They may overlap and cross threads, so they stand outside the tree.
  std::vector<profile_node> spans;
  profile_summary summary;
  std::vector<finding> findings;   ///< in the order to read them
  std::vector<std::string> notes;  ///< what is missing from this profile, and why
  std::optional<launch_log> log;   ///< if it was asked for
};

}  // namespace tare
