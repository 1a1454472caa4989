#pragma once

// Child processes. They are started with posix_spawn, because CUDA cannot be used after fork.

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace tare::detail {

/// The file that this process was started from, even after a rebuild has replaced it.
inline constexpr const char* own_executable = "/proc/self/exe";

/// Owns a file descriptor.
class descriptor {
 public:
  explicit descriptor(int number = -1) : number_(number) {}
  descriptor(descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  descriptor& operator=(descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

struct process_request {
  /// The child gets the parent's descriptor `ours` under the number `theirs`.
  struct passed {
    int ours;
    int theirs;
  };

  std::vector<std::string> arguments;      ///< the program's name first
  std::string program{};                   ///< if not that name; looked for on PATH, as by a shell
  std::vector<std::string> environment{};  ///< `NAME=VALUE`, over the parent's own
  std::vector<passed> descriptors{};       ///< applied in order
  std::vector<int> default_signals{};      ///< which the parent ignores, and the child should not
};

/// How a process ended: by a signal, or else with an exit status.
struct process_end {
  int status = 0;
  int signal = 0;

  /// What a shell would give as `$?`.
  [[nodiscard]] int shell_status() const { return signal != 0 ? 128 + signal : status; }

  /// `exit status 3` or `signal 11 (Segmentation fault)`
  [[nodiscard]] std::string text() const {
    if (signal == 0) return "exit status " + std::to_string(status);
    return "signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
  }
};

/// A child that is killed, if it still runs, when its owner goes.
class process {
 public:
  /// Throws `std::system_error` if the program cannot be started.
  explicit process(process_request asked) {
    // With SIGCHLD ignored, which a process can inherit, no child leaves an exit status.
    if (struct sigaction now{};
        sigaction(SIGCHLD, nullptr, &now) == 0 && now.sa_handler == SIG_IGN) {
      static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const auto& [ours, theirs] : asked.descriptors) {
      posix_spawn_file_actions_adddup2(&actions, ours, theirs);
    }
    sigset_t defaults;
    sigemptyset(&defaults);
    for (const int number : asked.default_signals) sigaddset(&defaults, number);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    const std::string program = asked.program.empty() ? asked.arguments.at(0) : asked.program;
    inherit_environment(asked.environment);
    const int cause =
        posix_spawnp(&id_, program.c_str(), &actions, &attributes, c_list(asked.arguments).data(),
                     c_list(asked.environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0) {
      throw std::system_error(cause, std::generic_category(), "cannot start '" + program + "'");
    }
  }
  process(const process&) = delete;
  process& operator=(const process&) = delete;
  ~process() {
    send(SIGKILL);
    wait();
  }

  [[nodiscard]] pid_t id() const { return id_; }

  /// Does nothing once the child is known to have ended, as its id may be another's by then.
  void send(int signal) const {
    if (!end_) kill(id_, signal);
  }

  process_end wait() {
    while (!end_) reap(0);
    return *end_;
  }

  /// Does not wait: empty while the child runs.
  std::optional<process_end> ended() {
    if (!end_) reap(WNOHANG);
    return end_;
  }

 private:
  static void inherit_environment(std::vector<std::string>& settings) {
    const std::vector<std::string> own = settings;
    for (char** each = environ; *each != nullptr; ++each) {
      const std::string_view setting = *each;
      const std::string_view name = setting.substr(0, setting.find('=') + 1);
      const auto replaces = [&](const std::string& other) { return other.starts_with(name); };
      if (std::ranges::none_of(own, replaces)) settings.emplace_back(setting);
    }
  }

  static std::vector<char*> c_list(std::vector<std::string>& words) {
    std::vector<char*> list;
    for (auto& word : words) list.push_back(word.data());
    list.push_back(nullptr);
    return list;
  }

  void reap(int options) {
    int state = 0;
    const pid_t found = waitpid(id_, &state, options);
    if (found == 0 || (found < 0 && errno == EINTR)) return;
    if (found < 0) {
      end_ = process_end{.status = 255};  // other code in this process has taken its status
    } else if (WIFSIGNALED(state)) {
      end_ = process_end{.signal = WTERMSIG(state)};
    } else {
      end_ = process_end{.status = WEXITSTATUS(state)};
    }
  }

  pid_t id_ = 0;
  std::optional<process_end> end_;
};

}  // namespace tare::detail
