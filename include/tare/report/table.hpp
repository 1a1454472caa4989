#pragma once

// A titled table of texts, and its form on a terminal.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tare/support/text.hpp>

namespace tare {
struct case_result;
}

namespace tare::report {

/// Some cases of a run, which must outlive the list.
using case_list = std::vector<const case_result*>;

struct table {
  std::string title;
  std::vector<std::vector<std::string>> rows{};  ///< of equal length; the first is the heading
  std::size_t key_columns = 1;                   ///< the leading columns, which name a row
  std::vector<std::string> notes{};
  bool unbroken = false;  ///< a row stays on one line, however long
  bool folded = false;    ///< it starts closed, where a format can fold it
  /// For each row after the heading, the cases that it shows; or nothing. The page filters by them,
  /// and a report gives the cases that no table shows a table of its own.
  std::vector<case_list> cases{};
};

inline constexpr std::size_t line_width = 100;

/// Users' text must not steer a terminal.
inline std::string printable(std::string text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte < 0x20 || byte == 0x7f) text[at] = ' ';
    // U+0080 to U+009F are controls too; U+00A0 is a space.
    if (at > 0 && text[at - 1] == '\xc2' && byte >= 0x80 && byte < 0xa0) text[at] = '\xa0';
  }
  return text;
}

/// A paragraph broken at spaces. Lines after the first are indented by two more.
inline std::string wrapped(const std::string& paragraph, std::size_t indent = 0) {
  std::string lines(indent, ' ');
  std::size_t column = indent;
  bool fresh = true;
  for (const auto& word : text::split(printable(paragraph), ' ')) {
    if (!fresh && column + 1 + text::width(word) > line_width) {
      column = indent + 2;
      lines += "\n" + std::string(column, ' ');
      fresh = true;
    }
    lines += fresh ? word : " " + word;
    column += text::width(word) + (fresh ? 0 : 1);
    fresh = false;
  }
  return lines + "\n";
}

namespace detail {

inline constexpr std::size_t column_gap = 2;

inline std::vector<std::size_t> column_widths(const table& content) {
  std::vector<std::size_t> widths(content.rows.empty() ? 0 : content.rows.front().size());
  for (const auto& row : content.rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      // One very long cell sticks out, and does not pad all the others.
      widths[column] = std::clamp(text::width(row[column]), widths[column], line_width);
    }
  }
  return widths;
}

/// The key columns and the columns [first, last), one line a row.
inline std::string table_lines(const table& content, const std::vector<std::size_t>& widths,
                               std::size_t first, std::size_t last) {
  std::string lines;
  for (const auto& row : content.rows) {
    std::string line;
    for (std::size_t column = 0; column < last; ++column) {
      const bool key = column < content.key_columns;
      if (!key) column = std::max(column, first);
      const std::size_t width = text::width(row[column]);
      const std::string padding(std::max(widths[column], width) - width, ' ');
      line.append(column_gap, ' ').append(key ? row[column] + padding : padding + row[column]);
    }
    lines += printable(line.substr(0, line.find_last_not_of(' ') + 1)) + "\n";
  }
  return lines;
}

}  // namespace detail

/// Whether each row fits in one line of a terminal.
inline bool fits_a_line(const table& content) {
  std::size_t used = 0;
  for (const std::size_t width : detail::column_widths(content)) used += detail::column_gap + width;
  return used <= line_width;
}

/// Columns that do not fit in a line go below, with the key columns repeated.
inline std::string render(const table& content) {
  std::string lines = content.title.empty() ? "" : wrapped(content.title);
  const std::vector<std::size_t> widths = detail::column_widths(content);
  const std::size_t keys = std::min(content.key_columns, widths.size());
  std::size_t key_width = 0;
  for (std::size_t column = 0; column < keys; ++column) {
    key_width += detail::column_gap + widths[column];
  }
  if (keys == widths.size()) lines += detail::table_lines(content, widths, keys, keys);
  for (std::size_t first = keys, last = keys; last < widths.size(); first = last) {
    for (std::size_t used = key_width; last < widths.size(); ++last) {
      used += detail::column_gap + widths[last];
      if (used > line_width && last > first && !content.unbroken) break;
    }
    lines += (first == keys ? "" : "\n") + detail::table_lines(content, widths, first, last);
  }
  for (const auto& note : content.notes) lines += wrapped(note, 2);
  return lines;
}

}  // namespace tare::report
