#pragma once

#include <cstddef>
#include <string>

namespace tare {

/// One hardware counter over the invocations of one kernel.
struct kernel_counter {
  std::string kernel;  ///< demangled, with its template arguments
  std::size_t invocations = 0;
  std::string metric;
  std::string description;
  double min = 0;
  double max = 0;
  double average = 0;
};

}  // namespace tare
