#pragma once

#include <tare/cupti/profiler_call.hpp>

#if TARE_HAS_COUNTERS

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tare::cupti {

/// One of CUPTI's opaque images: a schedule of counters, or their raw values.
using image = std::vector<std::uint8_t>;

/// A name is a base and a suffix: `dram__bytes` and `.sum.per_second`.
inline std::string base_of(const std::string& name) {
  return name.substr(0, name.find('.', name.find("__")));
}

/// Every chip that this CUPTI knows.
inline std::vector<std::string> known_chips() {
  const auto found = TARE_PROFILER_CALL(cuptiProfilerHostGetSupportedChips,
                                        CUpti_Profiler_Host_GetSupportedChips_Params);
  return {found.ppChipNames, found.ppChipNames + found.numChips};
}

/// The counters of one chip. Nothing here needs a GPU or a driver.
class counter_catalog {
 public:
  /// `chip` is a name such as GH100.
  explicit counter_catalog(const std::string& chip)
      : host_(TARE_PROFILER_CALL(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params,
                                 .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                                 .pChipName = chip.c_str())
                  .pHostObject,
              [release = TARE_CUPTI(cuptiProfilerHostDeinitialize)](host_object* host) {
                CUpti_Profiler_Host_Deinitialize_Params block{
                    CUpti_Profiler_Host_Deinitialize_Params_STRUCT_SIZE, nullptr, host};
                release(&block);
              }) {
    for (const auto type :
         {CUPTI_METRIC_TYPE_COUNTER, CUPTI_METRIC_TYPE_RATIO, CUPTI_METRIC_TYPE_THROUGHPUT}) {
      const auto found = TARE_PROFILER_CALL(cuptiProfilerHostGetBaseMetrics,
                                            CUpti_Profiler_Host_GetBaseMetrics_Params,
                                            .pHostObject = host_.get(), .metricType = type);
      bases_.insert(bases_.end(), found.ppMetricNames, found.ppMetricNames + found.numMetrics);
    }
  }

  [[nodiscard]] const std::vector<std::string>& bases() const { return bases_; }

  [[nodiscard]] bool has(const std::string& name) const {
    return std::ranges::count(names_like(name), name) > 0;
  }

  /// Every whole name that has the same base.
  [[nodiscard]] std::vector<std::string> names_like(const std::string& name) const {
    const std::string base = base_of(name);
    if (std::ranges::find(bases_, base) == bases_.end()) return {};
    const auto found =
        TARE_PROFILER_CALL(cuptiProfilerHostGetSubMetrics, CUpti_Profiler_Host_GetSubMetrics_Params,
                           .pHostObject = host_.get(), .metricType = properties(base).metricType,
                           .pMetricName = base.c_str());
    std::vector<std::string> names(found.ppSubMetrics, found.ppSubMetrics + found.numOfSubmetrics);
    for (auto& suffix : names) suffix.insert(0, base);
    return names;
  }

  [[nodiscard]] std::string description(const std::string& name) const {
    const char* const said = properties(name).pDescription;
    return said != nullptr ? said : "";
  }

  /// The passes that collect these counters. Call it once: the names of each call add up.
  [[nodiscard]] image schedule(const std::vector<std::string>& names) {
    auto list = detail::c_strings(names);
    TARE_PROFILER_CALL(cuptiProfilerHostConfigAddMetrics,
                       CUpti_Profiler_Host_ConfigAddMetrics_Params, .pHostObject = host_.get(),
                       .ppMetricNames = list.data(), .numMetrics = list.size());
    image passes(TARE_PROFILER_CALL(cuptiProfilerHostGetConfigImageSize,
                                    CUpti_Profiler_Host_GetConfigImageSize_Params,
                                    .pHostObject = host_.get())
                     .configImageSize);
    TARE_PROFILER_CALL(cuptiProfilerHostGetConfigImage, CUpti_Profiler_Host_GetConfigImage_Params,
                       .pHostObject = host_.get(), .configImageSize = passes.size(),
                       .pConfigImage = passes.data());
    return passes;
  }

  /// The value of each counter over one range of the raw data.
  [[nodiscard]] std::vector<double> evaluate(const std::vector<std::string>& names,
                                             const image& raw, std::size_t range) const {
    auto list = detail::c_strings(names);
    std::vector<double> values(names.size());
    TARE_PROFILER_CALL(cuptiProfilerHostEvaluateToGpuValues,
                       CUpti_Profiler_Host_EvaluateToGpuValues_Params, .pHostObject = host_.get(),
                       .pCounterDataImage = raw.data(), .counterDataImageSize = raw.size(),
                       .rangeIndex = range, .ppMetricNames = list.data(), .numMetrics = list.size(),
                       .pMetricValues = values.data());
    return values;
  }

 private:
  using host_object = CUpti_Profiler_Host_Object;

  [[nodiscard]] CUpti_Profiler_Host_GetMetricProperties_Params properties(
      const std::string& name) const {
    return TARE_PROFILER_CALL(cuptiProfilerHostGetMetricProperties,
                              CUpti_Profiler_Host_GetMetricProperties_Params,
                              .pHostObject = host_.get(), .pMetricName = name.c_str());
  }

  std::shared_ptr<host_object> host_;
  std::vector<std::string> bases_;
};

}  // namespace tare::cupti

#endif
