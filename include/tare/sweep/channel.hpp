#pragma once

// How a parent and a worker talk: lines over a socket of their own, so that nothing which a case
// prints comes near them. The parent sends the index of a case, a tab and the timer asked for; the
// worker sends `message`s.

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <tare/io/schema.hpp>
#include <tare/sweep/case_source.hpp>
#include <tare/sweep/context.hpp>

namespace tare::io {

/// A time that no variant can exceed is null, and reads back as NaN, which none exceeds either.
template <>
inline constexpr auto fields<turn> =
    std::tuple{field{"least_samples", &turn::least_samples}, field{"duration", &turn::duration},
               field{"hopeless", &turn::hopeless}, field{"last", &turn::last}};

template <>
inline constexpr auto fields<tare::detail::case_order> =
    std::tuple{field{"index", &tare::detail::case_order::index},
               field{"timer", &tare::detail::case_order::timer},
               field{"turn", &tare::detail::case_order::turn}};

template <>
inline constexpr auto fields<tare::detail::site> = std::tuple{
    field{"context", &tare::detail::site::context}, field{"gpus", &tare::detail::site::gpus},
    field{"absence", &tare::detail::site::absence}};

}  // namespace tare::io

namespace tare::detail {

/// Makes a process a worker: `DESCRIPTOR`, or `DESCRIPTOR,DEVICE`.
inline constexpr const char* worker_variable = "TARE_WORKER";

/// A worker that stays in one step says so no more often than this, in seconds, so that the parent
/// sleeps while samples are taken.
inline constexpr double beat_interval = 0.05;

/// The first letter of a worker's line.
enum class message : char {
  greeting = 'g',     ///< its `site`
  libraries = 'b',    ///< those that it has loaded since it last said
  step = 's',         ///< the name of the step that the case is in
  result = 'r',       ///< the case
  last_result = 'l',  ///< the case, after which the worker's GPU is of no more use to it
};

/// One end of the socket, which it does not own.
class channel {
 public:
  explicit channel(int socket) : socket_(socket) {}

  /// If the other side has gone, the next `fill` shows it.
  void send(std::string line) const {
    line += '\n';
    for (std::string_view rest = line; !rest.empty();) {
      const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return;
      if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
    }
  }
  void send(message kind, const std::string& content) const {
    send(static_cast<char>(kind) + content);
  }

  /// Waits for more bytes. Returns false once the other side has closed.
  bool fill() {
    std::array<char, 1U << 16U> block;
    const ssize_t count = recv(socket_, block.data(), block.size(), 0);
    if (count > 0) received_.append(block.data(), static_cast<std::size_t>(count));
    return count > 0 || (count < 0 && errno == EINTR);
  }

  /// The next line, if all of it has come.
  std::optional<std::string> next() {
    const std::size_t end = received_.find('\n', searched_);
    searched_ = end == std::string::npos ? received_.size() : 0;
    if (end == std::string::npos) return std::nullopt;
    std::string line = received_.substr(0, end);
    received_.erase(0, end + 1);
    return line;
  }

 private:
  int socket_;
  std::string received_;
  std::size_t searched_ = 0;
};

}  // namespace tare::detail
