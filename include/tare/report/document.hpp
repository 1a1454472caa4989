#pragma once

// What a report says, apart from its format.

#include <string>
#include <vector>

#include <tare/report/table.hpp>

namespace tare::report {

/// Lines that are laid out already, such as a call tree.
struct listing {
  std::string title;
  std::string lines;
};

struct document {
  std::vector<std::string> opening{};  ///< what must be known first, a line each
  std::string conclusion{};
  std::vector<table> tables{};
  std::vector<listing> listings{};
  std::string closing{};
};

/// Its form on a terminal.
inline std::string render(const document& content) {
  std::vector<std::string> parts(1);
  for (const auto& line : content.opening) parts.front() += wrapped(line);
  if (!content.conclusion.empty()) parts.push_back(wrapped(content.conclusion));
  for (const auto& each : content.tables) parts.push_back(render(each));
  for (const auto& each : content.listings) parts.push_back(wrapped(each.title) + each.lines);
  if (!content.closing.empty()) parts.push_back(wrapped(content.closing));
  std::erase(parts, "");
  return text::join(parts, "\n");
}

}  // namespace tare::report
