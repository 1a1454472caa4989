#pragma once

// The access pattern of cachebench, from gpumembench (Konstantinidis and Cotronis).

#include <algorithm>
#include <cstddef>
#include <optional>

#include <tare/workloads/cache/bandwidth.cuh>
#include <tare/workloads/cache/tuning.hpp>

namespace tare::workloads::caches {

struct cache_shape {
  std::size_t step = 1;
  std::size_t clamp = 0;
  std::optional<std::size_t> blocks;  ///< one full wave by default
  std::optional<std::size_t> rounds;  ///< by default enough to hide the launch
};

template <int_vector T>
struct cache : cache_shape, bandwidth_workload<T> {
  static constexpr auto name = "cache";

  /// One block and one round, until a device says more.
  void prepare() {
    // Without the type, nvcc drops the designators of an assignment to a dependent member.
    this->where = pattern{
        .blocks = blocks.value_or(1), .step = step, .clamp = clamp, .rounds = rounds.value_or(1)};
  }

  void prepare_device(const device_info& device) {
    const std::size_t resident = device.threads_per_multiprocessor / block_threads;
    this->where.blocks = blocks.value_or(resident * device.multiprocessors);
    // What one multiprocessor moves in a round, and whether its L1 may serve that.
    const std::size_t moved =
        resident * step * block_threads * sizeof(T) * (this->stores() ? 2 : 1);
    const bool in_l1 = !this->stores() && this->path != load_path::l2 &&
                       std::min(moved, footprint()) <= tuning::l1_bound(device);
    const std::size_t enough = (in_l1 ? tuning::l1_bytes : tuning::far_bytes) / moved;
    this->where.rounds = rounds.value_or(std::max(enough, tuning::fewest_rounds));
  }

  [[nodiscard]] value_list values() const {
    return {{"footprint", static_cast<double>(footprint()), reported_value::scale::as_is, "B"}};
  }

 private:
  [[nodiscard]] std::size_t footprint() const {
    return step * (clamp > 0 ? clamp : this->where.blocks * block_threads) * sizeof(T);
  }
};

}  // namespace tare::workloads::caches
