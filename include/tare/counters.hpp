#pragma once

// Hardware counters for any benchmark: `tare::measure(body, {.passes = {tare::counters("cache")}})`

#include <cstdio>
#include <string>
#include <string_view>

#include <tare/measure/counter_pass.hpp>
#include <tare/result/settings.hpp>

namespace tare {

/// `list` has counters and sets (`cache`, `memory`, `compute`), with commas between. A wrong name
/// throws `input_error` here, before anything is measured.
inline pass counters(std::string_view list) {
  const detail::counter_pass count(list);
  count.require_known();
  return [count](const resident_case& subject, case_result& result) {
    thread_local std::string last_said;
    count(subject, result);
    if (result.reason.empty() || result.reason == last_said) return;
    last_said = result.reason;
    static_cast<void>(std::fputs(("tare: " + last_said + "\n").c_str(), stderr));
  };
}

}  // namespace tare
