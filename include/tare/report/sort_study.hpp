#pragma once

#include <tare/report/study_report.hpp>
#include <tare/result/results.hpp>

namespace tare::report {

inline study_report sort_study(const results& /*run*/) { return {}; }

}  // namespace tare::report
