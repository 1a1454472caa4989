#pragma once

#include <concepts>
#include <cstddef>

namespace tare::workloads::detail {

/// A thread's place in its run, as it strides through a vector that is cut into runs of `period`
/// elements. Only making it takes divisions.
template <std::unsigned_integral Place>
class cyclic_place {
 public:
  __device__ cyclic_place(std::size_t index, Place stride, Place period)
      : period_(period), stride_(stride % period), at_(index % period) {}

  [[nodiscard]] __device__ Place at() const { return at_; }
  /// Whether `margin` or more elements of the run lie on each side of it.
  [[nodiscard]] __device__ bool clear_by(Place margin) const {
    return at_ - margin < period_ - 2 * margin;
  }
  /// Within the run, the difference wraps round and is the larger.
  __device__ void advance() { at_ = min(at_ + stride_, at_ + stride_ - period_); }

 private:
  Place period_;
  Place stride_;
  Place at_;
};

}  // namespace tare::workloads::detail
