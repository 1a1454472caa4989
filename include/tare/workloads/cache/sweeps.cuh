#pragma once

// Read bandwidth against the footprint, and against the distance between neighbouring threads.

#include <algorithm>
#include <cstddef>

#include <tare/workloads/cache/bandwidth.cuh>
#include <tare/workloads/cache/footprint_size.hpp>
#include <tare/workloads/cache/tuning.hpp>

namespace tare::workloads::caches {

/// Short blocks that each read one of `pieces` pieces. The device starts blocks in order, so the
/// whole footprint passes between two reads of a line; blocks that looped would drift apart, and
/// find in L2 what a neighbour had just fetched.
inline pattern in_order(std::size_t pieces, std::size_t blocks, std::size_t stride = 1) {
  return {.blocks = pieces * std::max(blocks / pieces, tuning::fewest_rounds),
          .step = tuning::piece_step,
          .clamp = pieces * tuning::piece_step * block_threads,
          .stride = stride};
}

struct footprint : footprint_size, bandwidth_workload<int4> {
  static constexpr auto name = "footprint";

  /// Where L1 may hold the footprint, each multiprocessor loops over all of it. Beyond that they
  /// share it out, and bypass L1, which could hold their shares.
  void prepare_device(const device_info& device) {
    constexpr std::size_t row_bytes = block_threads * sizeof(int4);
    constexpr std::size_t piece_bytes = tuning::piece_step * row_bytes;
    const auto multiprocessors = static_cast<std::size_t>(device.multiprocessors);
    const std::size_t rows = pieces(device, row_bytes);
    if (rows * row_bytes <= tuning::l1_bound(device)) {
      where = pattern{.blocks = multiprocessors,
                      .step = rows,
                      .clamp = block_threads,
                      .rounds = tuning::l1_bytes / (rows * row_bytes)};
    } else {
      path = load_path::l2;
      where =
          in_order(pieces(device, piece_bytes), multiprocessors * tuning::far_bytes / piece_bytes);
    }
  }

  [[nodiscard]] value_list values() const {
    return {{.name = "footprint",
             .amount = static_cast<double>(where.end_slot() * sizeof(int4)),
             .unit = "B"}};
  }
};

struct stride_shape {
  std::size_t stride = 1;  ///< in elements
};

/// Only the elements asked for count, so the bandwidth falls as more of each sector is wasted.
template <int_vector T>
struct strided : stride_shape, bandwidth_workload<T> {
  static constexpr auto name = "stride";

  /// The lines that it touches are four times L2, so they come from DRAM at every stride.
  void prepare_device(const device_info& device) {
    const std::size_t spent = std::min(stride * sizeof(T), line_bytes);
    const std::size_t piece_bytes = tuning::piece_step * block_threads * spent;
    this->where = in_order(ceil_div(4 * device.l2_bytes, piece_bytes), 0, stride);
  }
};

}  // namespace tare::workloads::caches
