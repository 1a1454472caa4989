#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include <tare/result/case_result.hpp>

namespace tare {

struct resident_case;

/// More runs of a case, apart from its timed samples, that add to its result: counters, a call
/// tree.
using pass = std::function<void(const resident_case&, case_result&)>;

/// One short visit of a search to a variant, which takes the place of the stopping rule. Its data
/// stays on the device for the next.
struct turn {
  std::size_t least_samples = 1;
  double duration = 0;  ///< more samples are taken as far as they fit in this time
  /// A variant that is seen twice to take longer than this gets one sample.
  double hopeless = HUGE_VAL;
  bool last = false;  ///< only then are passes made and a sustained time taken
};

/// What shapes a measurement.
struct settings {
  bool kernel = true;      ///< measure the kernel time
  bool life_cycle = true;  ///< measure the life cycle
  cache_state cache = cache_state::cold;
  double precision = 0.005;    ///< half-width of the median's 95% interval, as a share of it
  double budget = 2;           ///< seconds, for the samples and again for the life cycles
  std::size_t iterations = 1;  ///< runs of the body in a life cycle
  std::vector<pass> passes{};
  /// Seconds of back-to-back runs for a sustained time, or 0 for none. Unless it is given, only a
  /// case that reaches the card's power limit gets one.
  std::optional<double> sustain{};
  bool once = false;  ///< one checked run and no time, for a profiler
  /// Sampling goes on until there are so many samples, past the budget if need be, but for no
  /// longer than `patience` seconds.
  std::size_t least_samples = 0;
  double patience = 15;
  std::optional<tare::turn> turn{};  ///< set by a search
};

}  // namespace tare
