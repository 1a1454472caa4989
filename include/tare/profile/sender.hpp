#pragma once

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <limits>
#include <new>
#include <string_view>

#include <tare/profile/channel.hpp>

namespace tare::profiling {

/// Writes the calling thread's events to a channel. A full ring holds the thread up until the
/// reader has caught up; an event is dropped, and counted, only if the reader has stopped.
class sender {
 public:
  /// Call it before `send`. A process sends to one channel all its life.
  static void connect(channel& to) {
    if (destination.exchange(&to) != nullptr) return;
    pthread_key_create(&exit_key, [](void*) { mine().close(); });
    pthread_atfork(nullptr, nullptr, [] { mine() = {}; });  // the port stays the parent's
  }

  /// Two readings of the clock take most of a region's 50 ns, so the rest is inlined and short.
  [[gnu::always_inline]] static void send(event_kind kind, std::uint32_t id = 0,
                                          std::string_view name = {},
                                          const timed_piece* piece = nullptr) {
    const auto name_size = static_cast<std::uint16_t>(
        std::min<std::size_t>(name.size(), std::numeric_limits<std::uint16_t>::max()));
    const packet head{0, id, name_size, kind, false};
    const std::size_t size = head.size();
    sender* self = &mine();
    asm("" : "+r"(self));  // or a shared library looks the thread's variable up at each use
    if (self->written_ + size > self->limit_ && !self->make_room(size)) return;
    const std::uint64_t written = self->written_ + size;
    char* const place = self->ring_ + self->written_ % channel::ring_bytes;
    self->written_ = written;
    __builtin_prefetch(place + channel::prefetch_bytes, 1);
    if (piece != nullptr) std::memcpy(place + sizeof head, piece, sizeof *piece);
    copy_name(place + head.name_offset(), name.data(), name_size);
    new (place) packet{ticks(), id, name_size, kind, false};
    self->port_->written.store(written, std::memory_order_release);
  }

 private:
  static constexpr nanoseconds patience = 3'000'000'000;
  static constexpr std::size_t bell_bytes = channel::ring_bytes / 4;

  static inline std::atomic<channel*> destination{nullptr};
  static inline pthread_key_t exit_key{};

  static sender& mine() {
    thread_local sender self;
    return self;
  }

  /// A short name is two moves that overlap, and no call.
  [[gnu::always_inline]] static void copy_name(char* to, const char* from, std::size_t size) {
    const auto in_two = [&](std::size_t each) {
      if (size < each || size > 2 * each) return false;
      std::memcpy(to, from, each);
      std::memcpy(to + size - each, from + size - each, each);
      return true;
    };
    if (size > 0 && !in_two(8) && !in_two(4) && !in_two(16)) std::memcpy(to, from, size);
  }

  /// A thread that has waited in vain does not wait again until it has got through.
  template <std::predicate Condition>
  bool await(channel& to, const Condition& met) {
    const nanoseconds deadline = now() + (gave_up_ ? 0 : patience);
    while (!met()) {
      gave_up_ = now() >= deadline || !to.listening;
      if (gave_up_) return false;
      sem_post(&to.bell);
      usleep(20);
    }
    gave_up_ = false;
    return true;
  }

  bool take_port(channel& to) {
    for (std::size_t index = 0; index < to.ports.size(); ++index) {
      port& each = to.ports[index];
      auto seen = each.use.load();
      if (seen != port::state::free) continue;
      if (!each.use.compare_exchange_strong(seen, port::state::taken)) continue;
      each.process = static_cast<std::uint32_t>(getpid());
      each.thread = static_cast<std::uint32_t>(gettid());
      each.use = port::state::open;
      port_ = &each;
      ring_ = to.rings[index].data();
      written_ = each.written;
      pthread_setspecific(exit_key, this);
      return true;
    }
    return false;
  }

  /// Moves `limit_` so that `size` bytes fit in one piece.
  [[gnu::noinline]] bool make_room(std::size_t size) {
    channel* const to = destination;
    if (to == nullptr || !to->listening) return false;
    const int their_errno = errno;
    const bool made = (port_ != nullptr || await(*to, [&] { return take_port(*to); })) &&
                      advance_limit(*to, size);
    if (!made) ++to->dropped;
    errno = their_errno;
    return made;
  }

  bool advance_limit(channel& to, std::size_t size) {
    const std::size_t to_end = channel::ring_bytes - written_ % channel::ring_bytes;
    const std::uint64_t start = written_ + (size > to_end ? to_end : 0);
    const std::uint64_t limit =
        start + std::min(bell_bytes, channel::ring_bytes - start % channel::ring_bytes);
    if (!await(to, [&] { return limit - port_->read <= channel::ring_bytes; })) return false;
    if (start != written_) {
      const packet filler{.filler = true};
      std::memcpy(ring_ + written_ % channel::ring_bytes, &filler, sizeof filler);
    }
    if (limit_ != 0) sem_post(&to.bell);
    written_ = start;
    limit_ = limit;
    return true;
  }

  void close() {
    if (port_ != nullptr) port_->use = port::state::closed;
    *this = {};
  }

  port* port_ = nullptr;
  char* ring_ = nullptr;
  std::uint64_t written_ = 0;
  std::uint64_t limit_ = 0;  ///< up to here, the ring is free and does not wrap
  bool gave_up_ = false;
};

inline void enter_region(std::string_view name, std::uint32_t family = 0) {
  sender::send(event_kind::enter_region, family, name);
}

inline void leave_region(std::uint32_t family = 0) {
  sender::send(event_kind::leave_region, family);
}

}  // namespace tare::profiling
