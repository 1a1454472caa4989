#pragma once

#include <csignal>
#include <initializer_list>
#include <utility>
#include <vector>

namespace tare::detail {

/// Handles some signals while it lives. One that is ignored stays so, for children to inherit.
class signal_guard {
 public:
  using handler = void (*)(int number, siginfo_t* about, void* context);

  signal_guard(std::initializer_list<int> numbers, handler handle, int flags = 0) {
    struct sigaction ours{};
    ours.sa_sigaction = handle;
    ours.sa_flags = SA_SIGINFO | flags;
    for (const int number : numbers) {
      struct sigaction theirs{};
      sigaction(number, nullptr, &theirs);
      before_.emplace_back(number, theirs);
      if (theirs.sa_handler != SIG_IGN) sigaction(number, &ours, nullptr);
    }
  }
  signal_guard(const signal_guard&) = delete;
  signal_guard& operator=(const signal_guard&) = delete;
  ~signal_guard() {
    for (const auto& [number, theirs] : before_) sigaction(number, &theirs, nullptr);
  }

 private:
  std::vector<std::pair<int, struct sigaction>> before_;
};

}  // namespace tare::detail
