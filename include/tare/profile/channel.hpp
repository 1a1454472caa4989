#pragma once

// Shared memory through which profiled threads, of any process, pass events to one reader. Each
// thread has a ring of its own, so writing takes no lock, and what a program wrote before it
// crashed is still there.

#include <fcntl.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <system_error>

#include <tare/profile/event.hpp>

namespace tare::profiling {

/// A clock for events. Two readings of the system's clock would be most of a region's cost.
inline std::int64_t ticks() {
#ifdef __x86_64__
  return static_cast<std::int64_t>(__builtin_ia32_rdtsc());
#else
  return now();
#endif
}

/// An event in a ring. Its piece, if it has one, and then its name follow.
struct alignas(16) packet {
  std::int64_t ticks;
  std::uint32_t id;
  std::uint16_t name_size;
  event_kind kind;
  bool filler;  ///< no event: the next did not fit before the end of the ring

  [[nodiscard]] std::size_t name_offset() const {
    return sizeof(packet) + (has_piece(kind) ? sizeof(timed_piece) : 0);
  }
  [[nodiscard]] std::size_t size() const {
    return (name_offset() + name_size + alignof(packet) - 1) & ~(alignof(packet) - 1);
  }
};

/// One thread's end of the channel.
struct port {
  enum class state : std::uint32_t { free, taken, open, closed };
  static constexpr std::size_t cache_line = 64;

  alignas(cache_line) std::atomic<std::uint64_t> written;  ///< bytes, ever
  alignas(cache_line) std::atomic<std::uint64_t> read;
  std::atomic<state> use;
  std::uint32_t process;
  std::uint32_t thread;
};

/// All zeros is its empty state. Only the pages that are written take memory.
struct channel {
  /// Changes whenever this layout or an event's does.
  static constexpr std::uint64_t layout = 0x7461'7265'0000'0001;
  static constexpr std::size_t max_threads = 1024;  ///< alive at one time
  /// A quarter of it holds 80 µs of the fastest regions, which is time for the reader to wake.
  static constexpr std::size_t ring_bytes = std::size_t{512} << 10U;
  /// Each line of a ring was last in the cache of the other end's core.
  static constexpr std::size_t prefetch_bytes = 512;
  /// Tells an injected library where to find its channel.
  static constexpr auto variable = "TARE_PROFILE_CHANNEL";

  std::uint64_t version;
  std::atomic<bool> listening;
  alignas(port::cache_line) std::atomic<std::uint64_t> dropped;
  sem_t bell;  ///< wakes the reader before its time
  std::array<port, max_threads> ports;
  alignas(4096) std::array<std::array<char, ring_bytes>, max_threads> rings;
};

namespace detail {

[[noreturn]] inline void channel_failure(int cause = errno) {
  throw std::system_error(cause, std::generic_category(), "cannot share memory for a profile");
}

/// Never unmapped: a thread may write to it at any time, up to the end of its process.
inline channel& map_channel(int descriptor) {
  void* const memory =
      mmap(nullptr, sizeof(channel), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) channel_failure();
  madvise(memory, sizeof(channel), MADV_DONTDUMP);
  return *static_cast<channel*>(memory);
}

}  // namespace detail

/// The channel that this process reads. It has no file that could be left behind.
struct own_channel {
  channel* memory;
  std::string path;  ///< by which another process joins it

  static const own_channel& get() {
    static const own_channel only = [] {
      // Sizing it past `ulimit -f` would end the process by a signal.
      if (rlimit most{}; getrlimit(RLIMIT_FSIZE, &most) == 0 && most.rlim_cur < sizeof(channel)) {
        detail::channel_failure(EFBIG);
      }
      const int descriptor = memfd_create("tare-profile", MFD_CLOEXEC);
      if (descriptor < 0 || ftruncate(descriptor, sizeof(channel)) != 0) detail::channel_failure();
      channel& made = detail::map_channel(descriptor);
      made.version = channel::layout;
      sem_init(&made.bell, 1, 0);
      return own_channel{&made,
                         "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor)};
    }();
    return only;
  }
};

/// Another process's channel. Throws if that process has gone, or is another version of tare.
inline channel& join_channel(const char* path) {
  const int descriptor = open(path, O_RDWR | O_CLOEXEC);
  if (descriptor < 0) detail::channel_failure();
  std::uint64_t version = 0;
  const bool known =
      pread(descriptor, &version, sizeof version, 0) > 0 && version == channel::layout;
  channel* const joined = known ? &detail::map_channel(descriptor) : nullptr;
  close(descriptor);
  if (joined == nullptr) throw std::runtime_error("its injection library is of another version");
  return *joined;
}

}  // namespace tare::profiling
