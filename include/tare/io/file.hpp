#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <tare/support/error.hpp>

namespace tare::io {

/// An error that names a file, what was being done to it, and the system's cause.
inline input_error file_error(const char* doing, const std::string& path, int cause = errno) {
  return input_error(std::string("cannot ") + doing + " '" + path +
                     "': " + std::generic_category().message(cause));
}

/// Returns false, with `errno` set, unless all of `content` was written.
inline bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// The name that stands for standard output.
inline constexpr std::string_view standard_output = "-";

namespace detail {

/// The standard stream that already writes to `path`, by whatever name. Renaming over a file that
/// the shell opened would lose what is in it.
inline std::optional<int> standard_stream(const std::string& path) {
  if (path == standard_output) return STDOUT_FILENO;
  struct stat named{};
  if (stat(path.c_str(), &named) != 0) return std::nullopt;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat held{};
    if (fstat(stream, &held) == 0 && held.st_dev == named.st_dev && held.st_ino == named.st_ino &&
        (fcntl(stream, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return stream;
    }
  }
  return std::nullopt;
}

/// A pipe or a device is written in place: renaming over it would replace it.
inline bool is_special(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored);
}

/// The file that a path names, through any links, even if it does not exist yet.
inline std::filesystem::path resolved(const std::string& path) {
  namespace fs = std::filesystem;
  constexpr int most_links = 40;  // as in Linux
  std::error_code fault;
  fs::path target = fs::absolute(path, fault);
  for (int links = 0; links < most_links; ++links) {
    target = fs::weakly_canonical(target, fault);
    if (fault) throw file_error("write", path, fault.value());
    const fs::path next = fs::read_symlink(target, fault);
    if (fault) return target;
    target = target.parent_path() / next;
  }
  throw file_error("write", path, ELOOP);
}

/// Whether a file is an executable, a shared library or a script, by its first bytes.
inline bool holds_code(const std::filesystem::path& file) {
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\177ELF" || start.starts_with("#!");
}

}  // namespace detail

inline bool is_standard_output(const std::string& path) {
  return detail::standard_stream(path) == STDOUT_FILENO;
}

/// Whether writing to `path` adds to it, and replaces nothing.
inline bool is_stream(const std::string& path) {
  return detail::standard_stream(path) || detail::is_special(path);
}

/// What the name of a sweep's journal ends in.
inline constexpr std::string_view journal_suffix = ".journal";

/// Refuses a path that could not be written, or holds what no output may replace. A rename asks
/// only for the folder's permission, so the file's own is checked here, and binds root too.
inline void require_writable(const std::string& path) {
  if (is_stream(path)) return;
  const auto refusal = [&](const std::string& cause) {
    return input_error("cannot write '" + path + "': " + cause);
  };
  const auto target = detail::resolved(path);
  if (std::filesystem::is_directory(target)) throw file_error("write", path, EISDIR);
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) throw file_error("write", path);
  if (target.string().ends_with(journal_suffix)) throw refusal("that is the name of a journal");
  struct stat old{};
  if (stat(target.c_str(), &old) != 0) return;
  if (detail::holds_code(target)) throw refusal("it is a program or a library");
  if ((old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) throw refusal("it is read-only");
  if (access(target.c_str(), W_OK) != 0) throw file_error("write", path);
}

/// Refuses an output that would take the place of an input.
inline void require_apart(const std::string& output, const std::string& input) {
  std::error_code ignored;
  if (std::filesystem::equivalent(output, input, ignored)) {
    throw input_error("'" + output + "' is being read, so it cannot also be the output");
  }
}

/// Writes by rename: the file is whole, or it is as it was before. It keeps its permissions.
inline void write_file(const std::string& path, std::string_view content) {
  if (const auto stream = detail::standard_stream(path)) {
    if (write_all(*stream, content)) return;
    throw file_error("write", path == standard_output ? "standard output" : path);
  }
  const bool in_place = detail::is_special(path);
  const std::string target = in_place ? path : detail::resolved(path).string();
  const std::string draft = in_place ? path : target + "." + std::to_string(getpid()) + ".tmp";
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) throw file_error("write", path);
  if (struct stat old{}; !in_place && stat(target.c_str(), &old) == 0) fchmod(file, old.st_mode);
  const bool written =
      write_all(file, content) &&
      (in_place || (fsync(file) == 0 && rename(draft.c_str(), target.c_str()) == 0));
  const int cause = errno;
  close(file);
  if (written) return;
  if (!in_place) unlink(draft.c_str());
  throw file_error("write", path, cause);
}

}  // namespace tare::io
