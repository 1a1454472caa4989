#pragma once

#include <string>
#include <vector>

namespace tare {

/// One value of a summary. It is held as text, which can also say "inf" and "nan".
struct summary_item {
  std::string name;
  std::string type;  ///< int64, float64 or string
  std::string value;
};

/// A figure of a benchmark that was written for NVBench, under its tag there.
struct summary_record {
  std::string tag;
  std::vector<summary_item> items;
};

}  // namespace tare
