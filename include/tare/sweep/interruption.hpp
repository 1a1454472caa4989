#pragma once

#include <array>
#include <csignal>
#include <cstddef>

namespace tare::detail {

/// While one lives, Ctrl-C and its like are noted and do not end the process.
class interruption {
 public:
  interruption() {
    struct sigaction noting{};
    noting.sa_handler = [](int number) { noted = number; };
    for (std::size_t index = 0; index < signals.size(); ++index) {
      sigaction(signals[index], nullptr, &before_[index]);
      if (before_[index].sa_handler != SIG_IGN) sigaction(signals[index], &noting, nullptr);
    }
  }
  interruption(const interruption&) = delete;
  interruption& operator=(const interruption&) = delete;
  ~interruption() {
    for (std::size_t index = 0; index < signals.size(); ++index) {
      sigaction(signals[index], &before_[index], nullptr);
    }
  }

  /// The signal that came, or 0.
  static int caught() { return noted; }

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
  static inline volatile std::sig_atomic_t noted = 0;
  std::array<struct sigaction, signals.size()> before_{};
};

}  // namespace tare::detail
