#pragma once

// Events as lines of text: kind, process, thread, time, id, the piece if there is one, and the
// name.

#include <istream>
#include <ostream>
#include <string>
#include <vector>

#include <tare/profile/event.hpp>

/// An event that owns what it points to.
struct held_event {
  tare::profiling::event bare;
  std::string name{};
  tare::profiling::timed_piece piece{};

  [[nodiscard]] tare::profiling::event view() const {
    auto whole = bare;
    whole.name = name;
    whole.piece = &piece;
    return whole;
  }
};

inline void write_event(std::ostream& to, const tare::profiling::event& next,
                        tare::profiling::nanoseconds origin) {
  to << static_cast<int>(next.kind) << ' ' << next.process << ' ' << next.thread << ' '
     << next.time - origin << ' ' << next.id;
  if (has_piece(next.kind)) {
    const auto& piece = *next.piece;
    to << ' ' << static_cast<int>(piece.kind) << ' ' << piece.start - origin << ' '
       << piece.end - origin << ' ' << piece.pageable_bytes;
    for (const auto number :
         {piece.device, piece.stream, piece.grid[0], piece.grid[1], piece.grid[2], piece.block[0],
          piece.block[1], piece.block[2], piece.registers, piece.shared_bytes}) {
      to << ' ' << number;
    }
  }
  to << ':' << next.name << '\n';
}

inline std::vector<held_event> read_events(std::istream& from) {
  std::vector<held_event> events;
  for (int kind = 0; from >> kind;) {
    auto& [bare, name, piece] = events.emplace_back();
    bare.kind = static_cast<tare::profiling::event_kind>(kind);
    from >> bare.process >> bare.thread >> bare.time >> bare.id;
    if (has_piece(bare.kind)) {
      from >> kind >> piece.start >> piece.end >> piece.pageable_bytes >> piece.device >>
          piece.stream;
      piece.kind = static_cast<tare::node_kind>(kind);
      for (auto& number : piece.grid) from >> number;
      for (auto& number : piece.block) from >> number;
      from >> piece.registers >> piece.shared_bytes;
    }
    std::getline(from.ignore(), name);
  }
  return events;
}
