#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/cuda/gpu.hpp>
#include <tare/cupti/library.hpp>
#include <tare/measure/dataset.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::detail {

/// What cases that run one after another share: the current device, and one set of inputs.
class session {
 public:
  /// Skips the case if there is no GPU.
  gpu& device(const service_kernels& kernels) {
    if (gpu_) return *gpu_;
    if (const gpu_census found = count_gpus(); found.count == 0) skip(found.absence);
    gpu& opened = gpu_.emplace(kernels);
    hold_cupti();
    warm_up(opened);
    return opened;
  }

  [[nodiscard]] bool holds(const std::string& key) const { return data_ && data_->key() == key; }
  void drop_data() { data_.reset(); }

  dataset& data(const std::string& key, const std::vector<buffer_plan>& plans) {
    return data_ && holds(key) ? *data_ : data_.emplace(key, plans);
  }

 private:
  /// Stays subscribed between cases. No records are made until something reads them.
  void hold_cupti() {
#if TARE_HAS_CUPTI
    try {
      cupti_ = cupti::connection::open();
    } catch (const cupti::error&) {
      cupti_ = nullptr;  // whatever needs it will say so
    }
#endif
  }

  /// Once a process, so that the card has left its idle clocks.
  static void warm_up(const gpu& device) {
    constexpr double duration = 0.03;
    thread_local int warm = -1;
    if (std::exchange(warm, device.info().index) == device.info().index) return;
    for (const stopwatch clock; clock.elapsed() < duration; gpu::synchronize()) {
      for (int queued = 0; queued < 8; ++queued) device.measure_clock();
    }
  }

  std::optional<gpu> gpu_;
  std::shared_ptr<void> cupti_;
  std::optional<dataset> data_;
};

}  // namespace tare::detail
