#pragma once

#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include <tare/profile/builder.hpp>
#include <tare/profile/receiver.hpp>

namespace tare::profiling {

/// Builds a profile from this process's channel, on a thread of its own, while events come in.
class collector {
 public:
  explicit collector(const build_options& options) {
    const std::scoped_lock lock(starting_);
    reader_ = std::thread([this] { read(); });
    built_.emplace(now(), options);  // last, as making the thread is no part of the profile
  }
  collector(const collector&) = delete;
  collector& operator=(const collector&) = delete;
  ~collector() { join(); }

  /// Call it once.
  profile finish(nanoseconds end) {
    join();
    if (failure_) std::rethrow_exception(failure_);
    return built_->finish(end);
  }

  [[nodiscard]] builder& built() { return *built_; }

 private:
  void read() {
    const std::scoped_lock lock(starting_);
    try {
      for (bool last = false; !last;) {
        receiver_.wait();
        last = !receiver_.listening();
        receiver_.drain(*built_);
      }
    } catch (...) {
      failure_ = std::current_exception();
      receiver_.hang_up();
    }
  }

  void join() {
    receiver_.hang_up();
    if (reader_.joinable()) reader_.join();
  }

  receiver receiver_{*own_channel::get().memory};
  std::mutex starting_;
  std::optional<builder> built_;
  std::exception_ptr failure_;
  std::thread reader_;
};

}  // namespace tare::profiling
