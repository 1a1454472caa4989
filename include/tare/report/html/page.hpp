#pragma once

// A document as one HTML file, which asks nothing of the network. Its opening paragraphs are plain
// HTML, and its script draws the rest from data in the page.

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <tare/report/document.hpp>
#include <tare/report/html/assets.hpp>

namespace tare::report::html {

/// Text between tags.
inline std::string escaped(const std::string& content) {
  std::string safe;
  for (const char letter : printable(content)) {
    switch (letter) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      default: safe += letter;
    }
  }
  return safe;
}

namespace detail {

/// JSON inside a script element, which a `<` in one of its strings could end.
inline void append_data(std::string& page, std::string_view json) {
  for (std::size_t found = 0; (found = json.find('<')) != std::string_view::npos;) {
    page.append(json.substr(0, found)).append("\\u003c");
    json.remove_prefix(found + 1);
  }
  page.append(json);
}

}  // namespace detail

/// How many blocks stand before the first that the script must draw.
inline std::size_t opening_blocks(const document& content) {
  std::size_t count = 0;
  while (count < content.blocks.size() && content.blocks[count].when != shown::in_detail &&
         std::holds_alternative<paragraph>(content.blocks[count].content)) {
    ++count;
  }
  return count;
}

/// `data` is the JSON that the script reads. The conclusion comes first, after any warnings.
inline std::string page(const std::string& title, const document& content, std::string_view data) {
  std::string text =
      "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
      "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:\">\n<title>";
  text.append(escaped(title)).append("</title>\n<style>").append(style()).append("</style>\n<h1>");
  text.append(escaped(title)).append("</h1>\n");
  const std::size_t count = opening_blocks(content);
  const auto add = [&](paragraph_role role, const char* tag, const char* later_tag) {
    for (std::size_t at = 0; at < count; ++at) {
      const auto& words = std::get<paragraph>(content.blocks[at].content);
      if (words.role != role) continue;
      text.append(std::exchange(tag, later_tag)).append(escaped(words.text)).append("</p>\n");
    }
  };
  add(paragraph_role::warning, "<p class=warning>", "<p class=warning>");
  add(paragraph_role::conclusion, "<p id=conclusion>", "<p>");
  add(paragraph_role::note, "<p class=note>", "<p class=note>");
  add(paragraph_role::plain, "<p>", "<p>");
  text.append("<noscript>The plots and tables need JavaScript.</noscript>\n<main></main>\n");
  text.append("<script id=data type=application/json>");
  detail::append_data(text, data);
  return text.append("</script>\n<script>").append(script()).append("</script>\n</html>\n");
}

}  // namespace tare::report::html
