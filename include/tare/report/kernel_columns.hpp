#pragma once

// The facts of each case's main kernel, as columns of a table.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include <tare/report/kernel_text.hpp>
#include <tare/report/pivot.hpp>

namespace tare::report {

namespace detail {

/// Cuts from some kernels' names the words that all of them start and end with, where that helps.
/// Instances of one template keep the arguments that differ: `<..64, 8..>`. Other names stay whole
/// if they fit.
class name_shortener {
 public:
  /// Not all of `names` are the same.
  explicit name_shortener(const std::vector<std::string>& names) {
    const std::string& first = names.front();
    const auto ends_word = [](char letter) { return std::strchr("<>, _:", letter) != nullptr; };
    std::size_t shortest = first.size();
    std::size_t longest = 0;
    std::size_t same_start = first.size();
    std::size_t same_end = first.size();
    for (const std::string& name : names) {
      shortest = std::min(shortest, name.size());
      longest = std::max(longest, name.size());
      const auto start = std::mismatch(first.begin(), first.end(), name.begin(), name.end());
      const auto end = std::mismatch(first.rbegin(), first.rend(), name.rbegin(), name.rend());
      same_start = std::min(same_start, static_cast<std::size_t>(start.first - first.begin()));
      same_end = std::min(same_end, static_cast<std::size_t>(end.first - first.rbegin()));
    }
    bracket_ = first.find('<');
    if (bracket_ >= same_start) bracket_ = std::string::npos;
    if (bracket_ == std::string::npos && longest <= room) return;
    for (std::size_t at = 0; at < same_start && at + 1 < shortest; ++at) {
      if (ends_word(first[at])) head_ = at + 1;
    }
    for (std::size_t back = 1; back <= same_end && head_ + back < shortest; ++back) {
      if (ends_word(first[first.size() - back])) tail_ = back;
    }
  }

  [[nodiscard]] std::string operator()(const std::string& name) const {
    const std::string kept =
        text::short_kernel_name(name.substr(head_, name.size() - head_ - tail_), room);
    if (bracket_ == std::string::npos)
      return (head_ > 0 ? ".." : "") + kept + (tail_ > 0 ? ".." : "");
    return (head_ > bracket_ + 1 ? "<.." : "<") + kept + (tail_ > 1 ? "..>" : ">");
  }

 private:
  static constexpr std::size_t room = 32;

  std::size_t bracket_ = 0;  ///< where the arguments open, if the names are of one template
  std::size_t head_ = 0;     ///< how much is cut from the start, and from the end
  std::size_t tail_ = 0;
};

/// The cells that are not empty.
inline std::vector<std::string> cells_of(const table& grid, const cell_text& cell) {
  std::vector<std::string> cells;
  for (const case_list& row : grid.cases) cells.push_back(cell(*row.front()));
  std::erase(cells, "");
  return cells;
}

inline bool differs_among_rows(const table& grid, const cell_text& cell) {
  const std::vector<std::string> cells = cells_of(grid, cell);
  return std::ranges::any_of(cells, [&](const std::string& each) { return each != cells[0]; });
}

inline void add_name_column(table& grid) {
  const cell_text name = of_main_kernel(
      [](const kernel_facts& kernel) { return text::short_kernel_name(kernel.name, SIZE_MAX); });
  const cell_text others = [](const case_result& result) {
    return result.kernels.size() > 1 ? " +" + std::to_string(result.kernels.size() - 1) : "";
  };
  if (!differs_among_rows(grid, [&](const case_result& r) { return name(r) + others(r); })) return;
  std::optional<name_shortener> shortened;
  if (differs_among_rows(grid, name)) shortened.emplace(cells_of(grid, name));
  add_column(grid, "kernel", [&](const case_result& result) -> std::string {
    if (name(result).empty()) return "";
    return (shortened ? (*shortened)(name(result)) : brief_name(result.kernels[0])) +
           others(result);
  });
}

}  // namespace detail

/// Appends the registers, shared memory, local memory and occupancy of each row's main kernel, to a
/// table whose rows know their cases. Its name and launch shape come first if they differ among the
/// rows; `+2` after a name counts the case's other kernels. A size of nothing is left blank.
inline void add_kernel_columns(table& grid) {
  using kernel = const kernel_facts&;
  detail::add_name_column(grid);
  const cell_text shape =
      of_main_kernel([](kernel k) { return extent_text(k.grid) + ", " + extent_text(k.block); });
  if (detail::differs_among_rows(grid, shape)) add_column(grid, "grid, block", shape);
  add_column(grid, "regs", of_main_kernel([](kernel k) { return std::to_string(k.registers); }));
  add_column(grid, "shared", of_main_kernel([](kernel k) { return size_text(shared_bytes(k)); }));
  add_column(grid, "local",
             of_main_kernel([](kernel k) { return size_text(k.local_bytes.value_or(0)); }));
  add_column(grid, "occupancy", of_main_kernel(occupancy_text));
}

}  // namespace tare::report
