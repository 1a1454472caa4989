#pragma once

#include <vector>

#include <tare/result/axis_value.hpp>

namespace tare {
struct results;
}

namespace tare::report {

struct document;

/// What a study makes of a run: its conclusion, and the tables and charts that show it.
using study_report = document (*)(const results&);

/// What shapes the report of a run.
struct options {
  study_report study = nullptr;
  bool verbose = false;
  /// The variant that speed-ups refer to: values of axes, or a policy or workload.
  std::vector<axis_setting> baseline{};
};

}  // namespace tare::report
