#pragma once

// The rule for the time step, and the record from which a device applies it by itself.

#include <tare/workloads/sedov/physics.hpp>

namespace tare::sedov {

inline constexpr double stop_time = 1e-2;

/// A fault and its element's number. The greatest is kept, whichever thread comes first.
using fault_code = unsigned long long;

__host__ __device__ inline fault_code encode(fault kind, int element) {
  return kind == fault::none ? 0 : fault_code{static_cast<unsigned>(kind)} << 32U | element;
}
inline fault kind_of(fault_code code) { return static_cast<fault>(code >> 32U); }
inline unsigned element_of(fault_code code) { return static_cast<unsigned>(code); }

/// How far a run has got.
struct progress {
  double time;
  double step;
  int cycle;
  int cap;      ///< on cycles; 0 for none
  bool halted;  ///< a cycle was begun after the last, and must do nothing
  pace fastest;
  fault_code fault;

  bool operator==(const progress&) const = default;

  [[nodiscard]] __host__ __device__ bool finished() const {
    return time >= stop_time || (cap > 0 && cycle >= cap) || fault != 0;
  }
};

/// Half the Courant limit, or two thirds of the time in which a volume changes by a tenth. The
/// choice between them is LULESH's, and is not the smaller of the two.
__host__ __device__ inline double stable_step(const pace& fastest) {
  constexpr double least_rate = 1e-20;
  const double courant =
      inverse_square_root(greater(fastest.signal_squared, least_rate * least_rate));
  const double hydro = 0.1 * inverse(fastest.dilatation + least_rate);
  return hydro < courant / 2 ? 2.0 / 3 * hydro : courant / 2;
}

/// A step shrinks at once, but grows only by 10% to 20%.
__host__ __device__ inline double adapted_step(double last, double stable) {
  if (stable >= last && stable < 1.1 * last) return last;
  return lesser(stable, 1.2 * last);
}

/// Ends on the stop time, and leaves no sliver before it.
__host__ __device__ inline double landing_step(double step, double left) {
  return step < left && left < 4.0 / 3 * step ? 2.0 / 3 * step : lesser(step, left);
}

/// The record at the start of the next cycle.
__host__ __device__ inline progress advanced(progress now) {
  now.halted = now.finished();
  if (now.halted) return now;
  if (now.cycle > 0) now.step = adapted_step(now.step, stable_step(now.fastest));
  now.step = landing_step(now.step, stop_time - now.time);
  now.time += now.step;
  ++now.cycle;
  now.fastest = {};
  return now;
}

}  // namespace tare::sedov
