#pragma once

// What a report says, apart from its format.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/chart.hpp>
#include <tare/report/table.hpp>
#include <tare/support/variant.hpp>

namespace tare::report {

enum class paragraph_role : std::uint8_t {
  plain,
  conclusion,  ///< it must hold for someone who reads nothing else
  warning,
  note,  ///< a line of background, such as the card
};

struct paragraph {
  std::string text;
  paragraph_role role = paragraph_role::plain;
};

/// Lines that are laid out already, such as a call tree.
struct listing {
  std::string title;
  std::string lines;
};

/// Where a block appears.
enum class shown : std::uint8_t {
  always,
  in_detail,  ///< under `--verbose`, and folded on the page
  on_page,    ///< only there: for a chart whose figures a table gives too
};

using block_content = std::variant<paragraph, table, chart, listing>;

struct block {
  block_content content;
  shown when = shown::always;
};

/// What the page's own plot of a workload opens on.
struct leading_plot {
  std::string workload;
  std::string figure;  ///< a figure's key, or the name of a value
  std::string axis{};  ///< empty to leave it to the page
};

/// It points into the run that it is about.
struct document {
  std::vector<block> blocks{};
  std::vector<leading_plot> leads{};
  case_list summarised{};  ///< cases that need no table, although none of its own shows them
  /// It answers `--baseline` and `--verbose` itself, so the general tables for those are left out.
  bool answers_options = false;

  /// A paragraph without text, and a table or chart with nothing in it, is left out.
  void add(block_content content, shown when = shown::always) {
    if (!is_empty(content)) blocks.push_back({std::move(content), when});
  }

  void conclude(std::string text) { add(paragraph{std::move(text), paragraph_role::conclusion}); }

  /// Empty if it draws none.
  [[nodiscard]] std::string conclusion() const {
    for (const block& each : blocks) {
      const auto* words = std::get_if<paragraph>(&each.content);
      if (words != nullptr && words->role == paragraph_role::conclusion) return words->text;
    }
    return "";
  }

 private:
  static bool is_empty(const block_content& content) {
    if (const auto* words = std::get_if<paragraph>(&content)) return words->text.empty();
    if (const auto* grid = std::get_if<table>(&content)) {
      return grid->rows.size() < 2 && grid->notes.empty();
    }
    const auto* drawn = std::get_if<chart>(&content);
    if (drawn == nullptr) return false;
    for (const chart_series& series : drawn->series) {
      for (const chart_point& point : series.points) {
        if (point.y) return false;
      }
    }
    return true;
  }
};

}  // namespace tare::report
