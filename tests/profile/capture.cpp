// Usage: profile_capture FILE PROGRAM ARGS...
// Writes a program's events to a file, one to a line, as captured.txt holds them.

#include <fstream>
#include <thread>

#include <tare/profile/program.hpp>
#include <tare/profile/receiver.hpp>

#include "event_text.hpp"

int main(int count, char** words) {
  using namespace tare::profiling;
  if (count < 3) return 2;
  std::ofstream file(words[1]);
  const nanoseconds start = now();
  auto write = [&](const event& next) { write_event(file, next, start); };
  receiver events(*own_channel::get().memory);
  std::jthread reader([&] {
    for (bool last = false; !last; events.drain(write)) {
      events.wait();
      last = !events.listening();
    }
  });
  const auto end = run_injected({words + 2, words + count}, find_injection_library(""));
  events.hang_up();
  return end.shell_status();
}
