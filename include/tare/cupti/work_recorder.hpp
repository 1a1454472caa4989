#pragma once

#include <cstdint>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include <tare/cuda/service_kernels.hpp>
#include <tare/cupti/activity.hpp>
#include <tare/cupti/kernel_launch.hpp>
#include <tare/support/concepts.hpp>

namespace tare::cupti {

/// A kernel, copy or memset, as the device timed it.
struct device_work {
  enum class kind : std::uint8_t { other, gate, mark, bus_copy, pageable_copy };

  kind what = kind::other;
  std::uint32_t correlation = 0;  ///< rises with each CUDA call; that of the call which queued it
  std::uint32_t stream = 0;
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
};

#if TARE_HAS_CUPTI

/// Collects the device's work while it lives. Throws `cupti::error` if it cannot.
class work_recorder {
 public:
  work_recorder() = default;
  /// It also adds each launch of a kernel to `launches`, which may be read after `take`.
  explicit work_recorder(std::vector<kernel_launch>* launches) : launches_(launches) {}

  /// The work since the last call. Synchronise the device first.
  std::vector<device_work> take() {
    feed_.flush();
    if (feed_.dropped() > 0) throw error("CUPTI dropped records; use the event timer");
    const std::scoped_lock lock(mutex_);
    for (const auto& piece : work_) {
      if (piece.end_ns == 0) throw error("CUPTI could not time some work; use the event timer");
    }
    return std::exchange(work_, {});
  }

 private:
  template <object Record>
  void keep(const CUpti_Activity& activity, device_work::kind what = device_work::kind::other) {
    const auto& record = reinterpret_cast<const Record&>(activity);
    const std::scoped_lock lock(mutex_);
    work_.push_back({what, record.correlationId, record.streamId, record.start, record.end});
  }

  static device_work::kind kind_of_kernel(const char* name) {
    const auto is = [&](const char* part) {
      return name != nullptr && std::strstr(name, part) != nullptr;
    };
    if (is(tare::detail::gate_kernel_name)) return device_work::kind::gate;
    return is(tare::detail::mark_kernel_name) ? device_work::kind::mark : device_work::kind::other;
  }

  static device_work::kind kind_of_copy(const memcpy_record& copy) {
    const auto either_is = [&](CUpti_ActivityMemoryKind side) {
      return copy.srcKind == side || copy.dstKind == side;
    };
    if (either_is(CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE)) return device_work::kind::pageable_copy;
    return copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOD ? device_work::kind::other
                                                            : device_work::kind::bus_copy;
  }

  void receive(const CUpti_Activity& activity) {
    switch (activity.kind) {
      case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: {
        const auto& kernel = reinterpret_cast<const kernel_record&>(activity);
        if (launches_ != nullptr) launches_->push_back(launch_in(kernel));
        keep<kernel_record>(activity, kind_of_kernel(kernel.name));
        break;
      }
      case CUPTI_ACTIVITY_KIND_MEMCPY:
        keep<memcpy_record>(activity,
                            kind_of_copy(reinterpret_cast<const memcpy_record&>(activity)));
        break;
      case CUPTI_ACTIVITY_KIND_MEMCPY2:
        keep<peer_memcpy_record>(activity, device_work::kind::bus_copy);
        break;
      case CUPTI_ACTIVITY_KIND_MEMSET: keep<memset_record>(activity); break;
      default: break;
    }
  }

  std::mutex mutex_;
  std::vector<device_work> work_;
  std::vector<kernel_launch>* launches_ = nullptr;
  activity_feed feed_{device_work_kinds(), [this](const CUpti_Activity& next) { receive(next); }};
};

#else

class work_recorder {
 public:
  work_recorder() { throw error("CUPTI's headers were not found when this program was compiled"); }
  explicit work_recorder(std::vector<kernel_launch>* /*launches*/) : work_recorder() {}
  static std::vector<device_work> take() { return {}; }
};

#endif

}  // namespace tare::cupti
