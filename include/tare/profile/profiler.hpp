#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <tare/profile/collector.hpp>
#include <tare/profile/cuda_source.hpp>
#include <tare/profile/region.hpp>

namespace tare {

struct profile_options {
  bool tree = true;
  bool launches = false;
  bool cuda = true;  ///< record CUDA's calls and the device's work, and not only regions
  /// Runs with the tracing on and before the profile starts, to keep tracing's first costs out of
  /// it. It must wait for the work that it queues.
  std::function<void()> warm_up{};
};

/// Records the regions and CUDA calls of every thread, and the device's work, from its construction
/// until `stop`. A process can have one at a time. Without a GPU or CUPTI, it records regions.
class profiler {
 public:
  explicit profiler(const profile_options& options = {}) : tree_(options.tree) {
    profiling::channel& own = *profiling::own_channel::get().memory;
    profiling::receiver::require_free();
    profiling::sender::connect(own);
    try {
      if (options.cuda) cuda_.emplace();
    } catch (const cupti::error& why) {
      absence_ = why.what();
    }
    if (options.warm_up) options.warm_up();
    collector_.emplace(profiling::build_options{.launches = options.launches,
                                                .after_warm_up = options.warm_up != nullptr});
    detail::current_region_listener = &listener;
  }
  profiler(const profiler&) = delete;
  profiler& operator=(const profiler&) = delete;
  ~profiler() {
    if (collector_) detail::current_region_listener = nullptr;
  }

  /// Waits for the current device, which shows as `cuCtxSynchronize`, and ends the profile.
  [[nodiscard]] profile stop() {
    if (!collector_) throw std::logic_error("this tare::profiler has been stopped already");
    detail::current_region_listener = nullptr;
    if (cuda_) profiling::cuda_source::wait_for_device();
    const profiling::nanoseconds end = profiling::now();
    if (cuda_) cuda_->flush_last();
    cuda_.reset();
    profile recorded = collector_->finish(end);
    collector_.reset();
    if (!absence_.empty()) recorded.notes.push_back(profiling::no_cuda_note(absence_));
    if (!tree_) {
      recorded.tree.clear();
      recorded.findings.clear();
    }
    return recorded;
  }

 private:
  static constexpr detail::region_listener listener{
      [](std::string_view name) { profiling::enter_region(name); },
      [] { profiling::leave_region(); }};

  bool tree_;
  std::string absence_;  ///< why CUDA is not recorded
  std::optional<profiling::cuda_source> cuda_;
  std::optional<profiling::collector> collector_;
};

}  // namespace tare
