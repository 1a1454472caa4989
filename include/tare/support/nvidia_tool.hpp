#pragma once

#include <cstdint>
#include <cstdlib>

namespace tare::detail {

enum class nvidia_tool : std::uint8_t { none, nsight_compute, nsight_systems, sanitizer };

/// The tool that started this process, by a variable that it sets.
inline nvidia_tool attached_tool() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (is_set("NV_COMPUTE_PROFILER_PERFWORKS_DIR")) return nvidia_tool::nsight_compute;
  if (is_set("NV_SANITIZER_INJECTION_PORT_BASE")) return nvidia_tool::sanitizer;
  return is_set("NSYS_PROFILING_SESSION_ID") ? nvidia_tool::nsight_systems : nvidia_tool::none;
}

}  // namespace tare::detail
