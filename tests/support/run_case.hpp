#pragma once

#include <string>
#include <utility>

#include <tare/measure/case_run.hpp>
#include <tare/memory/standard.hpp>

namespace tare::test {

/// Defined by each test program: for the real runtime, or for its stand-in.
detail::compiled_code compiled_code();

inline constexpr double short_budget = 0.02;

/// `benchmark::run` for a file that the host compiler reads.
template <workload W>
case_result run_case(W subject,
                     const detail::memory_choice& memory = detail::choose_memory<standard>(),
                     const settings& asked = {.budget = short_budget},
                     const detail::timer_request& timer = {}) {
  detail::job_of<W> job(std::move(subject), compiled_code());
  detail::session session;
  return detail::measure_case(session, {job, memory, timer, asked}, {.workload = W::name});
}

inline bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace tare::test
