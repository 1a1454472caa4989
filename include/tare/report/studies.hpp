#pragma once

#include <tare/report/cache_study.hpp>
#include <tare/report/modes_study.hpp>
#include <tare/report/sedov_study.hpp>
#include <tare/report/sort_study.hpp>
#include <tare/report/study_report.hpp>

namespace tare::report {

/// The report that suits the run's study; empty for a run of no study that tare knows.
inline study_report report_study(const results& run) {
  const std::string& name = run.context.study;
  if (name == "modes") return modes_study(run);
  if (name == "threads") return threads_study(run);
  if (name == "cache") return cache_study(run);
  if (name == "sort") return sort_study(run);
  if (name == "sedov") return sedov_study(run);
  return {};
}

}  // namespace tare::report
