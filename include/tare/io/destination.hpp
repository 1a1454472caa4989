#pragma once

// A place to write to, reserved before time is spent on what will go there.

#include <fcntl.h>
#include <unistd.h>

#include <concepts>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <tare/io/file.hpp>
#include <tare/support/process.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::io {

/// Calls `try_lock` until it has the lock on `output`. Throws `input_error` if another keeps it.
template <std::predicate Lock>
void wait_for_lock(const std::string& output, const Lock& try_lock) {
  constexpr double patience = 0.25;  // a run that was killed just now may take a moment to let go
  // Two runs that meet may both step back, and then must not come again together.
  const auto pause = static_cast<useconds_t>(5'000 + 500 * (getpid() % 16));
  for (const stopwatch clock; !try_lock(); usleep(pause)) {
    if (clock.elapsed() > patience) throw input_error("another run is writing '" + output + "'");
  }
}

/// A file or a stream that can be written. While this lives, no other tare on this machine can have
/// the same file, by any name.
class destination {
 public:
  /// Throws `input_error` if the path cannot be written, or is taken. Changes no file.
  explicit destination(std::string path) : path_(std::move(path)) {
    require_writable(path_);
    if (is_stream(path_)) return;
    const std::filesystem::path target = detail::resolved(path_);
    folder_ = tare::detail::descriptor(open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    wait_for_lock(path_, [&] { return lock(target.filename().string()); });
    found_ = last_written();
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  /// As `write_file`. Refuses to replace what was written meanwhile by one that the lock does not
  /// reach, such as a run on another machine.
  void write(std::string_view content) const {
    if (const auto now = last_written(); now && now != found_ && !is_stream(path_)) {
      throw input_error("cannot write '" + path_ + "': another program has written it meanwhile");
    }
    require_writable(path_);
    write_file(path_, content);
  }

 private:
  [[nodiscard]] std::optional<std::filesystem::file_time_type> last_written() const {
    std::error_code absent;
    const auto time = std::filesystem::last_write_time(path_, absent);
    return absent ? std::nullopt : std::optional(time);
  }

  /// The file may not exist yet, and a lock file would outlast a kill. So the lock is on the
  /// folder, at a byte that stands for the name. A folder takes only shared locks: each run takes
  /// one, and then looks for another's. A file system without locks is no reason not to run.
  [[nodiscard]] bool lock(const std::string& name) const {
    const auto byte = static_cast<off_t>(std::hash<std::string>{}(name) >> 2U);
    const auto ask = [&](int command, short type) {
      struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
      return fcntl(folder_.get(), command, &range) == 0 ? range.l_type : F_UNLCK;
    };
    ask(F_OFD_SETLK, F_RDLCK);
    if (ask(F_OFD_GETLK, F_WRLCK) == F_UNLCK) return true;
    ask(F_OFD_SETLK, F_UNLCK);
    return false;
  }

  std::string path_;
  tare::detail::descriptor folder_;
  std::optional<std::filesystem::file_time_type> found_;
};

}  // namespace tare::io
