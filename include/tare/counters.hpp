#pragma once

// Hardware counters for any benchmark: `tare::measure(body, {.passes = {tare::counters("cache")}})`

#include <tare/requirements.hpp>

#include <string_view>

#include <tare/measure/counter_pass.hpp>
#include <tare/result/settings.hpp>

namespace tare {

/// `list` has counters and sets (`cache`, `memory`, `compute`), with commas between. A wrong name
/// throws `input_error` here, before anything is measured.
inline pass counters(std::string_view list) {
  const detail::counter_pass count(list);
  count.require_known();
  return detail::printing_reasons(count);
}

}  // namespace tare
