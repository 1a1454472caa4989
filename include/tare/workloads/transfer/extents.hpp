#pragma once

// The members that size a workload, and their checks.

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>

#include <tare/support/error.hpp>

namespace tare::workloads::detail {

/// Refuses in code what the member's axis refuses on the command line.
inline void require_range(const std::string& name, std::size_t value, std::size_t highest) {
  if (value >= 1 && value <= highest) return;
  throw input_error(std::to_string(value) + " does not fit: " + name + " runs from 1 to " +
                    std::to_string(highest));
}

/// Refuses an empty extent, and skips a case whose bytes could not even be counted.
inline void require_extents(std::initializer_list<std::size_t> extents) {
  std::size_t room = std::numeric_limits<std::size_t>::max() / 16;
  for (const std::size_t extent : extents) {
    if (extent == 0) throw input_error("every extent must be at least 1");
    room /= extent;
  }
  if (room == 0) skip("it needs more than 2^60 elements of memory");
}

/// A row-major matrix, square unless `rows` or `cols` is given.
struct matrix_extents {
  std::size_t n = 4096;
  std::optional<std::size_t> rows;
  std::optional<std::size_t> cols;

  [[nodiscard]] std::size_t height() const { return rows.value_or(n); }
  [[nodiscard]] std::size_t width() const { return cols.value_or(n); }
};

}  // namespace tare::workloads::detail
