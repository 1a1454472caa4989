#pragma once

#include <optional>
#include <string>
#include <utility>

#include <tare/measure/workload_case.hpp>
#include <tare/memory/standard.hpp>

namespace tare::test {

/// Defined by each test program: for the real runtime, or for its stand-in.
detail::compiled_code compiled_code();

inline constexpr double short_budget = 0.02;
inline const detail::memory_choice standard_memory = detail::choose_memory<standard>();

/// `benchmark::run` for a file that the host compiler reads.
template <workload W>
case_result run_case(W subject, const detail::memory_choice& memory = standard_memory,
                     const settings& asked = {.budget = short_budget},
                     const detail::timer_request& timer = {}) {
  std::optional<detail::job_of<W>> job(std::in_place, std::move(subject), compiled_code());
  detail::case_series session;
  return detail::measure_case(session, *job, memory, {timer, asked, {}, [&] { job.reset(); }},
                              {.workload = W::name});
}

inline bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace tare::test
