#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tare/support/error.hpp>
#include <tare/support/parallel.hpp>
#include <tare/support/text.hpp>

namespace tare {

/// Owns a block of host or device memory, and knows how to free it.
using memory = std::shared_ptr<std::byte>;

/// Ordinary host memory, zeroed and not yet touched. It comes straight from the system, so that its
/// cost does not depend on what malloc kept from an earlier case.
inline memory pageable_memory(std::size_t bytes) {
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) {
    fail("cannot allocate " + text::bytes(static_cast<double>(bytes)) + " of host memory");
  }
  return {static_cast<std::byte*>(block), [bytes](std::byte* data) { munmap(data, bytes); }};
}

namespace detail {

inline constexpr std::size_t bytes_per_thread = std::size_t{1} << 21;

/// For tare's own copies, which are not measured: huge pages are far quicker to touch and free.
inline memory working_memory(std::size_t bytes) {
  memory block = pageable_memory(bytes);
  madvise(block.get(), bytes, MADV_HUGEPAGE);
  return block;
}

inline void copy_bytes(std::byte* to, const std::byte* from, std::size_t bytes) {
  parallel_for(bytes, bytes_per_thread, [&](std::size_t first, std::size_t last) {
    std::memcpy(to + first, from + first, last - first);
  });
}

inline void fill_bytes(std::byte* to, unsigned char value, std::size_t bytes) {
  parallel_for(bytes, bytes_per_thread, [&](std::size_t first, std::size_t last) {
    std::memset(to + first, value, last - first);
  });
}

/// Reads a byte of every page, so that each one is on the host afterwards.
inline void read_pages(const volatile std::byte* data, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  parallel_for(bytes, 4 * bytes_per_thread, [&](std::size_t first, std::size_t last) {
    for (std::size_t at = first; at < last + page - 1; at += page) {
      [[maybe_unused]] const std::byte seen = data[std::min(at, last - 1)];
    }
  });
}

/// The start of a file under /proc or /sys; empty if there is none.
inline std::string system_file(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return {};
  std::string content(8192, '\0');
  content.resize(std::fread(content.data(), 1, content.size(), file));
  static_cast<void>(std::fclose(file));
  return content;
}

inline std::optional<std::size_t> figure_after(const std::string& content, std::string_view key) {
  const std::size_t at = content.find(key);
  if (at == std::string::npos) return std::nullopt;
  const char* const first = content.c_str() + at + key.size();
  char* last = nullptr;
  const std::size_t figure = std::strtoull(first, &last, 10);
  return last == first ? std::nullopt : std::optional(figure);
}

/// What the limit of one cgroup (version 2 or 1) leaves. Cached files can be dropped, so are free.
inline std::size_t cgroup_room(const std::string& folder) {
  const auto figure = [&](const char* name, const char* version_1_name) {
    return figure_after(system_file(folder + name) + system_file(folder + version_1_name), "");
  };
  const auto limit = figure("/memory.max", "/memory.limit_in_bytes");
  if (!limit) return std::numeric_limits<std::size_t>::max();
  const std::size_t used = figure("/memory.current", "/memory.usage_in_bytes").value_or(0);
  const auto cached = figure_after(system_file(folder + "/memory.stat"), "inactive_file ");
  return *limit - std::min(*limit, used - std::min(used, cached.value_or(0)));
}

}  // namespace detail

/// The host memory that this process can still take: what the system has available, within the
/// limit of every cgroup above it. `root` stands for `/`.
inline std::size_t free_host_memory(const std::string& root = "") {
  const auto kib = detail::figure_after(detail::system_file(root + "/proc/meminfo"), "Available:");
  std::size_t room = kib ? *kib * 1024 : std::numeric_limits<std::size_t>::max();
  for (const auto& line : text::split(detail::system_file(root + "/proc/self/cgroup"), '\n')) {
    const auto fields = text::split(line, ':');
    if (fields.size() < 3 || (!fields[1].empty() && fields[1] != "memory")) continue;
    std::string folder = root + "/sys/fs/cgroup/" + fields[1];
    for (const auto& name : text::split(fields[2], '/')) {
      folder += "/" + name;
      room = std::min(room, detail::cgroup_room(folder));
    }
  }
  return room;
}

}  // namespace tare
