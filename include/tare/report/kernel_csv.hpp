#pragma once

#include <string>

#include <tare/report/csv.hpp>

namespace tare::report {

/// A row for each counter of each kernel, in the columns of nvprof's CSV, and then the case.
inline std::string kernel_csv(const results& run) {
  std::string rows = "device,kernel,invocations,metric,description,min,max,average,case\n";
  for (const auto& result : run.cases) {
    const device_info* gpu = device_of(run, result);
    const std::string device =
        gpu != nullptr ? gpu->name + " (" + std::to_string(gpu->index) + ")" : result.device;
    for (const auto& counter : result.kernel_counters) {
      rows += csv_row(
          {csv_text(device), csv_text(counter.kernel), std::to_string(counter.invocations),
           csv_text(counter.metric), csv_text(counter.description), csv_number(counter.min),
           csv_number(counter.max), csv_number(counter.average), csv_text(case_name(result))});
    }
  }
  return rows;
}

}  // namespace tare::report
