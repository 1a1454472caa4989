#pragma once

// Where a sweep takes its cases from. A source is told each result, so it can ask for a case again.

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <tare/registry/plan.hpp>
#include <tare/result/results.hpp>

namespace tare::detail {

/// One measurement of a case.
struct case_order {
  std::size_t index = 0;  ///< in the plan
  std::string timer{};    ///< a name, or empty to let tare choose
  std::optional<tare::turn> turn{};
};

/// A worker, as a source knows it.
struct runner_id {
  std::size_t number = 0;
  std::optional<int> device{};  ///< if it was given one
};

class case_source {
 public:
  case_source() = default;
  case_source(const case_source&) = delete;
  case_source& operator=(const case_source&) = delete;
  virtual ~case_source() = default;

  [[nodiscard]] virtual const plan& cases() const = 0;
  /// Whether every result has been told, and no more are wanted.
  [[nodiscard]] virtual bool done() const = 0;
  /// What a runner is to measure next, in order. It may be nothing until more has been told.
  virtual std::deque<case_order> take(const runner_id& runner) = 0;
  virtual void tell(const runner_id& runner, const case_order& order, case_result result) = 0;
  /// The runner has gone for good, and did not get to these.
  virtual void give_back(const runner_id& runner, const std::deque<case_order>& orders) = 0;
};

/// Where a source puts the results that are to last. A later one of a case replaces the earlier.
class result_store {
 public:
  result_store() = default;
  result_store(const result_store&) = delete;
  result_store& operator=(const result_store&) = delete;
  virtual ~result_store() = default;

  virtual void keep(std::size_t index, case_result result) = 0;
  /// Null if the case has no result yet. It is valid until the next `keep`.
  [[nodiscard]] virtual const case_result* find(std::size_t index) const = 0;
};

/// What the runner of a source tells its caller. An exception from any of them ends the run.
struct sweep_events {
  std::function<void(std::size_t)> started;
  /// The libraries that the process which runs cases has newly loaded, told before their results.
  std::function<void(const std::vector<library_build>&)> loaded;
  std::function<void(const std::string&)> trouble;  ///< a worker was lost, or this process ends
};

}  // namespace tare::detail
