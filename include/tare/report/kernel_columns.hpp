#pragma once

// The facts of each case's main kernel, as columns of a table.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <tare/report/kernel_text.hpp>
#include <tare/report/pivot.hpp>

namespace tare::report {

namespace detail {

/// Cuts from instances of one template all but the arguments from the first that differs to the
/// last: `<..64, 8..>`. Other names are left whole.
class name_shortener {
 public:
  explicit name_shortener(const std::vector<std::string>& names) {
    const auto shared_by_all = [&](auto agrees) { return std::ranges::all_of(names, agrees); };
    const std::string& first = names.front();
    for (std::size_t at = 0; at < first.size(); ++at) {
      if (!shared_by_all(
              [&](const auto& name) { return at < name.size() && name[at] == first[at]; }))
        break;
      if (first[at] == '<' || (head_ > 0 && first[at] == ' ')) head_ = at + 1;
    }
    for (std::size_t back = 1; head_ > 0 && head_ + back < first.size(); ++back) {
      const char letter = first[first.size() - back];
      const auto agrees = [&](const std::string& name) {
        return head_ + back < name.size() && name[name.size() - back] == letter;
      };
      if (!shared_by_all(agrees)) break;
      if (letter == ',' || letter == '>') tail_ = back;
    }
  }

  [[nodiscard]] std::string operator()(const std::string& name) const {
    constexpr std::size_t room = 32;
    if (head_ == 0) return text::short_kernel_name(name, room);
    const std::string differing = name.substr(head_, name.size() - head_ - tail_);
    return (head_ > name.find('<') + 1 ? "<.." : "<") + text::short_kernel_name(differing, room) +
           (tail_ > 1 ? "..>" : ">");
  }

 private:
  std::size_t head_ = 0;  ///< how much is cut from the start, and from the end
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
  const std::vector<std::string> names = cells_of(grid, name);
  if (names.empty()) return;
  const bool one_name = !differs_among_rows(grid, name);
  const name_shortener shortened(names);
  add_column(grid, "kernel", [&](const case_result& result) -> std::string {
    if (name(result).empty()) return "";
    return (one_name ? brief_name(*main_kernel(result)) : shortened(name(result))) + others(result);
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
