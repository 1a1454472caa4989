#pragma once

#include <csignal>

#include <tare/support/signal_guard.hpp>

namespace tare::detail {

/// While one lives, Ctrl-C and its like are noted and do not end the process.
class interruption {
 public:
  /// The signal that came, or 0.
  static int caught() { return noted; }

 private:
  static inline volatile std::sig_atomic_t noted = 0;
  signal_guard guard_{{SIGINT, SIGTERM, SIGHUP},
                      [](int number, siginfo_t*, void*) { noted = number; }};
};

}  // namespace tare::detail
