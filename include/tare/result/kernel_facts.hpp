#pragma once

// What is known of the kernels that a body launches.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace tare {

/// The x, y and z of a grid or a block.
struct launch_extent {
  std::array<unsigned, 3> sizes{1, 1, 1};

  [[nodiscard]] double count() const { return static_cast<double>(sizes[0]) * sizes[1] * sizes[2]; }
};

/// What can keep a multiprocessor from holding all its warps, as a results file names it.
namespace occupancy_limit {
inline constexpr const char* registers = "registers";
inline constexpr const char* shared_memory = "shared memory";
inline constexpr const char* block_size = "block size";
inline constexpr const char* barriers = "barriers";
}  // namespace occupancy_limit

/// One kernel in one run of a body. Where its launches differ, the shape, the dynamic shared memory
/// and the occupancy are those of the longest.
struct kernel_facts {
  std::string name;  ///< demangled, with its template arguments
  std::size_t launches = 0;
  double time = 0;   ///< of all its launches, in the one run that was traced
  double share = 0;  ///< of the summed times of that run's kernels, copies and memsets
  launch_extent grid{};
  launch_extent block{};
  unsigned registers = 0;  ///< of a thread
  std::size_t static_shared_bytes = 0;
  std::size_t dynamic_shared_bytes = 0;
  /// A thread's spills, arrays and stack. Absent where the driver cannot be asked, as in a graph.
  std::optional<std::size_t> local_bytes{};
  /// The share of a multiprocessor's warps that can be resident. Absent on a card that is newer
  /// than the toolkit.
  std::optional<double> occupancy{};
  std::vector<std::string> occupancy_limits{};  ///< from `occupancy_limit`; none at full occupancy
  unsigned blocks_per_multiprocessor = 0;       ///< that can be resident
  unsigned multiprocessors = 0;                 ///< of the card
};

/// A case lists no more kernels than this: those that took longest.
inline constexpr std::size_t most_listed_kernels = 16;

}  // namespace tare
