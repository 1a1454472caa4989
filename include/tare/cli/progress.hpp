#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <string>

#include <tare/report/table.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::cli {

/// `[=====     ] 5/10, 12 s left  saxpy n=2^20 [pinned]`, in under 80 columns.
inline std::string progress_line(std::size_t done, std::size_t total, double elapsed,
                                 const std::string& current) {
  constexpr std::size_t bar_width = 20;
  constexpr std::size_t line_width = 79;
  const std::size_t filled = bar_width * done / total;
  std::string line = "[" + std::string(filled, '=') + std::string(bar_width - filled, ' ') + "] " +
                     std::to_string(done) + "/" + std::to_string(total);
  if (done > 0) {
    const double left = elapsed * static_cast<double>(total - done) / static_cast<double>(done);
    line += ", " + (left < 100 ? text::fixed(left, 0) + " s" : text::fixed(left / 60, 0) + " min") +
            " left";
  }
  return (line + "  " + report::printable(current)).substr(0, line_width);
}

/// A bar on standard error, if that is a terminal.
class progress_bar {
 public:
  explicit progress_bar(std::size_t total) : total_(total) {}
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() { clear(); }

  void clear() const { draw(""); }

  void show(std::size_t done, const std::string& current) const {
    if (on_terminal_) draw(progress_line(done, total_, clock_.elapsed(), current).c_str());
  }

 private:
  void draw(const char* line) const {
    if (on_terminal_) static_cast<void>(std::fprintf(stderr, "\r\033[K%s", line));
  }

  std::size_t total_;
  stopwatch clock_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace tare::cli
