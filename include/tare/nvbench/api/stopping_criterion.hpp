#pragma once

#include <tare/nvbench/api/summary.hpp>

#include <concepts>
#include <string>
#include <utility>

namespace nvbench {

using criterion_params = named_values;

/// The base of a suite's own stopping criterion. Such a suite compiles, and its criterion is never
/// asked: tare's stopping rule ends every case.
class stopping_criterion_base {
 public:
  stopping_criterion_base(std::string name, criterion_params parameters)
      : m_name(std::move(name)), m_params(std::move(parameters)) {}
  virtual ~stopping_criterion_base() = default;

  [[nodiscard]] const std::string& get_name() const { return m_name; }
  [[nodiscard]] const criterion_params& get_params() const { return m_params; }

 protected:
  virtual void do_initialize() = 0;
  virtual void do_add_measurement(double seconds) = 0;
  virtual bool do_is_finished() = 0;

  std::string m_name;
  criterion_params m_params;
};

}  // namespace nvbench

#define NVBENCH_REGISTER_CRITERION(type)                                     \
  static_assert(std::derived_from<type, ::nvbench::stopping_criterion_base>, \
                "a criterion derives from nvbench::stopping_criterion_base")
