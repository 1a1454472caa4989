#pragma once

// All that a program has registered.

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tare/measure/job.hpp>
#include <tare/memory/policy.hpp>
#include <tare/registry/axis.hpp>
#include <tare/report/options.hpp>
#include <tare/timer/policy.hpp>

namespace tare {

/// A workload with some of its axes set. Values are written as for `-a` and `-m`.
struct study_part {
  std::string workload;
  std::vector<std::string> axes{};  ///< such as "n=2^20:2^24:*2"
  std::string memory{};             ///< empty for the workload's own policies
};

/// A named selection.
struct study {
  std::string name;
  std::vector<study_part> parts;
  bool by_default = false;  ///< it runs when no study or workload is named
  /// These two replace the usual settings, unless the command line gives its own.
  std::optional<double> precision{};
  std::optional<double> budget{};
  /// Makes the study's conclusion, tables and charts from a run; see <tare/study.hpp>.
  tare::report::study_report report = nullptr;
};

namespace detail {

class device_hold;
struct case_request;

/// One registration: a workload, or those that a template gives for the values of its type axes.
struct entry {
  /// How to make one of the workloads.
  struct maker {
    std::size_t combination = 0;  ///< of the type axes' choices; the last axis is the lowest digit
    std::unique_ptr<job> (*make)(const compiled_code&) = nullptr;
  };

  std::string name;
  std::vector<memory_choice> memories;
  std::vector<axis> axes{};
  std::size_t type_axes = 0;  ///< so many of the first axes choose the workload's type
  bool staged = false;
  compiled_code code{};
  std::vector<maker> makers{};  ///< by rising combination; a place here is the number of a type
  std::vector<std::function<bool(std::size_t type, const void* workload)>> filters{};
  std::string error{};  ///< registration runs before main, so its first fault is kept for later
  /// Measures a point, for a registration that has no workloads: an NVBench benchmark. Its values
  /// may repeat, since its points are known by their numbers.
  std::function<case_result(std::size_t point, device_hold&, const case_request&, case_result)>
      measure{};
  std::optional<int> device{};  ///< the only GPU on which its cases may run
};

struct catalog {
  std::list<entry> entries;  ///< a list, since registrations point into it
  std::vector<study> studies;
  std::vector<timer_choice> timers;  ///< besides tare's own
};

inline catalog& registered() {
  static catalog everything;
  return everything;
}

}  // namespace detail
}  // namespace tare

#define TARE_DETAIL_JOIN(a, b) a##b
#define TARE_DETAIL_STATIC(number) \
  [[maybe_unused]] static const auto TARE_DETAIL_JOIN(tare_registered_, number)

/// `TARE_STUDY(.name = "...", .parts = {...})`, or `TARE_STUDY(a tare::study)`.
#define TARE_STUDY(...)             \
  TARE_DETAIL_STATIC(__COUNTER__) = \
      ::tare::detail::registered().studies.emplace_back(::tare::study{__VA_ARGS__}).by_default
