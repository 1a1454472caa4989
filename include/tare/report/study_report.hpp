#pragma once

#include <string>
#include <vector>

#include <tare/report/table.hpp>

namespace tare::report {

/// What a study makes of its cases.
struct study_report {
  std::string conclusion;  ///< one sentence; empty if the cases support none
  std::vector<table> tables{};
  bool shows_every_case = false;  ///< its tables stand in for the general ones
};

}  // namespace tare::report
