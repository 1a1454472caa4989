#pragma once

// A document on a terminal.

#include <algorithm>
#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/report/document.hpp>

namespace tare::report {

/// A chart's figures: a row for each x, and a column for each series. An x that a series has twice
/// gets two rows.
inline table table_of(const chart& drawn) {
  table grid{.title = drawn.title, .rows = {{drawn.x.label}}, .notes = drawn.notes};
  if (drawn.series.size() > 1) grid.title += (grid.title.empty() ? "" : ": ") + drawn.y.label;
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t column = 1; column <= drawn.series.size(); ++column) {
    const chart_series& series = drawn.series[column - 1];
    grid.rows[0].push_back(drawn.series.size() > 1 ? series.name : drawn.y.label);
    std::unordered_map<std::string, std::size_t> repeats;
    for (const chart_point& point : series.points) {
      const std::string exact = to_text(point.x);
      const auto [place, added] =
          places.try_emplace(std::to_string(repeats[exact]++) + " " + exact, grid.rows.size());
      if (added) {
        const auto number = as_real(point.x);
        const bool plain = !number || drawn.x.unit.empty() || drawn.x.unit == "count";
        grid.rows.emplace_back(drawn.series.size() + 1).front() =
            plain ? short_text(point.x) : text_in(drawn.x.unit, *number);
      }
      const bool stopped = point.source != nullptr && point.source->status != status::ok;
      std::string& cell = grid.rows[place->second][column];
      if (point.y) cell = text_in(drawn.y.unit, point.y->median);
      if (stopped) cell = name_of(point.source->status);
    }
  }
  return grid;
}

/// The blocks that a format without pictures shows, with each chart as a table.
inline std::vector<block_content> text_blocks(const document& content, bool verbose) {
  std::vector<block_content> kept;
  for (const block& each : content.blocks) {
    if (each.when == shown::on_page || (each.when == shown::in_detail && !verbose)) continue;
    const auto* drawn = std::get_if<chart>(&each.content);
    kept.push_back(drawn != nullptr ? table_of(*drawn) : each.content);
  }
  return kept;
}

/// Warnings and notes take a line each, with no gap between them.
inline bool is_line(const block_content& content) {
  const auto* words = std::get_if<paragraph>(&content);
  return words != nullptr &&
         (words->role == paragraph_role::warning || words->role == paragraph_role::note);
}

inline std::string render(const document& content, bool verbose = false) {
  std::string lines;
  bool after_line = false;
  for (const block_content& each : text_blocks(content, verbose)) {
    if (!std::exchange(after_line, is_line(each)) || !after_line)
      lines += lines.empty() ? "" : "\n";
    if (const auto* words = std::get_if<paragraph>(&each)) lines += wrapped(words->text);
    if (const auto* grid = std::get_if<table>(&each)) lines += render(*grid);
    if (const auto* laid = std::get_if<listing>(&each)) lines += wrapped(laid->title) + laid->lines;
  }
  return lines;
}

}  // namespace tare::report
