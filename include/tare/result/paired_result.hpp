#pragma once

#include <string>
#include <vector>

#include <tare/result/case_result.hpp>
#include <tare/stats/ratio.hpp>

namespace tare {

/// One variant of a paired comparison.
struct variant_result {
  std::string name;
  kernel_time time;
  stats::estimate ratio;  ///< its time over the first variant's, with a 95% interval
  stats::verdict verdict = stats::verdict::cannot_tell;
};

/// A comparison that was skipped or failed has a reason, and no variants.
struct paired_result {
  tare::status status = status::ok;
  std::string reason{};
  std::string timer{};
  double threshold = 0;  ///< a smaller difference, as a share, counts as none
  bool debug_build = false;
  std::vector<variant_result> variants{};
};

}  // namespace tare
