#pragma once

// A kernel's facts in words.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <tare/result/case_result.hpp>
#include <tare/support/kernel_name.hpp>
#include <tare/support/text.hpp>

namespace tare::report {

/// The kernel that took most of a case's time; null if it has none, or CUPTI could not tell.
inline const kernel_facts* main_kernel(const case_result& result) {
  return result.kernels.empty() ? nullptr : result.kernels.data();
}

/// A kernel's name, short enough for a sentence or a cell.
inline std::string brief_name(const kernel_facts& kernel) {
  constexpr std::size_t room = 48;
  const std::string name = text::short_kernel_name(kernel.name, room);
  const std::size_t bracket = name.find('<');
  const bool cut_in_arguments = name.ends_with("...") && bracket != std::string::npos;
  return cut_in_arguments ? name.substr(0, bracket) + "<...>" : name;
}

/// `256`, `16x16`
inline std::string extent_text(const launch_extent& extent) {
  const auto [x, y, z] = extent.sizes;
  return std::to_string(x) + (y != 1 || z != 1 ? "x" + std::to_string(y) : "") +
         (z != 1 ? "x" + std::to_string(z) : "");
}

/// The static and dynamic shared memory of a block.
inline std::size_t shared_bytes(const kernel_facts& kernel) {
  return kernel.static_shared_bytes + kernel.dynamic_shared_bytes;
}

inline std::optional<double> occupancy_percent(const kernel_facts& kernel) {
  return kernel.occupancy ? std::optional(100 * *kernel.occupancy) : std::nullopt;
}

/// `96 B`, `4.00 KiB`; empty for none.
inline std::string size_text(std::size_t bytes) {
  if (bytes == 0) return "";
  return bytes < 1000 ? std::to_string(bytes) + " B" : text::bytes(static_cast<double>(bytes));
}

/// Makes the text of a case from that of its main kernel. It is empty without one.
inline auto of_main_kernel(std::string (*text_of)(const kernel_facts&)) {
  return [text_of](const case_result& result) {
    return result.kernels.empty() ? "" : text_of(*main_kernel(result));
  };
}

/// `registers and shared memory`; empty at full occupancy.
inline std::string limits_text(const kernel_facts& kernel) {
  return text::join(kernel.occupancy_limits, " and ");
}

/// `100%`, `25% (registers)`; empty if it is not known.
inline std::string occupancy_text(const kernel_facts& kernel) {
  if (!kernel.occupancy) return "";
  const std::string limits = text::join(kernel.occupancy_limits);
  return text::percent(*kernel.occupancy, 0) + (limits.empty() ? "" : " (" + limits + ")");
}

/// The driver gives one size for a thread's spilled registers, its arrays and its stack.
inline constexpr const char* local_memory = "local memory (spills or arrays)";

/// `scale: grid 4096, block 256, 16 registers, occupancy 100%`
inline std::string kernel_line(const kernel_facts& kernel) {
  std::string line = brief_name(kernel) + ": ";
  if (kernel.launches > 1) line += std::to_string(kernel.launches) + " launches, ";
  line += "grid " + extent_text(kernel.grid) + ", block " + extent_text(kernel.block) + ", " +
          std::to_string(kernel.registers) + " registers";
  if (shared_bytes(kernel) > 0) line += ", " + size_text(shared_bytes(kernel)) + " shared";
  if (kernel.occupancy) line += ", occupancy " + occupancy_text(kernel);
  return line;
}

/// Points out the kernel of a case that has the most local memory; empty if none has any.
inline std::string local_memory_remark(const case_result& result) {
  const kernel_facts* worst = nullptr;
  std::size_t most = 0;
  for (const kernel_facts& kernel : result.kernels) {
    if (kernel.local_bytes.value_or(0) <= most) continue;
    worst = &kernel;
    most = kernel.local_bytes.value_or(0);
  }
  if (worst == nullptr) return "";
  return local_memory + (": " + size_text(most)) + " a thread" +
         (result.kernels.size() > 1 ? " in " + brief_name(*worst) : "");
}

}  // namespace tare::report
