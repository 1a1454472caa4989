#pragma once

// A document in GitHub's Markdown.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/report/terminal.hpp>

namespace tare::report {

/// Text within a line or a cell, in which nothing is taken for markup.
inline std::string markdown_text(const std::string& content) {
  const std::string plain = printable(content);
  const auto in_word = [&](std::size_t at) {
    const int letter = at < plain.size() ? plain[at] | 0x20 : 0;
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
  };
  std::string escaped;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    const char letter = plain[at];
    const bool markup = std::string_view("\\`*[]|~$#&>").find(letter) != std::string_view::npos ||
                        (letter == '_' && !(in_word(at - 1) && in_word(at + 1)));
    if (markup) escaped += '\\';
    if (letter == '<') {
      escaped += "&lt;";
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

namespace detail {

/// Text at the start of a line, where a dash or `1.` would begin a list.
inline std::string markdown_line(const std::string& content) {
  std::string line = markdown_text(content);
  line.erase(0, line.find_first_not_of(' '));
  const std::size_t mark = line.find_first_not_of("0123456789");
  const std::string_view marks = mark == 0 ? "-+=" : ".)";
  if (mark < line.size() && marks.find(line[mark]) != std::string_view::npos)
    line.insert(mark, "\\");
  return line + "\n";
}

inline std::string markdown_list(const std::vector<std::string>& items) {
  std::string lines;
  for (const auto& item : items) lines += "- " + markdown_line(item);
  return lines.empty() ? "" : lines + "\n";
}

inline std::string markdown_table(const table& content) {
  std::string lines;
  for (const auto& row : content.rows) {
    for (const auto& cell : row) lines.append("| ").append(markdown_text(cell)).append(" ");
    lines += "|\n";
    if (&row != content.rows.data()) continue;
    for (std::size_t at = 0; at < row.size(); ++at)
      lines += at < content.key_columns ? "|:--" : "|--:";
    lines += "|\n";
  }
  lines += (lines.empty() ? "" : "\n") + markdown_list(content.notes);
  const std::string title = markdown_text(content.title);
  if (content.folded) {
    return "<details><summary>" + title + "</summary>\n\n" + lines + "</details>\n\n";
  }
  return (title.empty() ? "" : "### " + title + "\n\n") + lines;
}

/// Behind a fence that is longer than any run of backticks in it.
inline std::string markdown_listing(const listing& content) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char letter : content.lines) {
    run = letter == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const std::string fence(longest + 1, '`');
  return "### " + markdown_text(content.title) + "\n\n" + fence + "text\n" + content.lines + fence +
         "\n\n";
}

}  // namespace detail

inline std::string markdown(const document& content, bool verbose = false) {
  std::string lines;
  std::vector<std::string> list;
  for (const block_content& each : text_blocks(content, verbose)) {
    const auto* words = std::get_if<paragraph>(&each);
    if (is_line(each)) {
      list.push_back(words->text);
      continue;
    }
    lines += detail::markdown_list(std::exchange(list, {}));
    if (words != nullptr && words->role == paragraph_role::conclusion) {
      lines += "**" + markdown_text(words->text) + "**\n\n";
    } else if (words != nullptr) {
      lines += detail::markdown_line(words->text) + "\n";
    }
    if (const auto* grid = std::get_if<table>(&each)) lines += detail::markdown_table(*grid);
    if (const auto* laid = std::get_if<listing>(&each)) lines += detail::markdown_listing(*laid);
  }
  lines += detail::markdown_list(list);
  return lines.substr(0, lines.size() - 1);  // each block ends in an empty line
}

}  // namespace tare::report
