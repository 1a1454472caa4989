#pragma once

// What bounds a kernel, for any benchmark: `tare::measure(body, {.passes = {tare::explain()}})`

#include <tare/requirements.hpp>

#include <tare/measure/explain_pass.hpp>
#include <tare/result/settings.hpp>

namespace tare {

/// A pass that reads hardware counters in extra runs, and finds what bounds the kernel that takes
/// most of a case's time. `print` shows the answer, and `report::explanation_of` returns it. Keep
/// one pass for all your cases: it takes the GPU's counters at its first use, which is slow.
inline pass explain() { return detail::printing_reasons(detail::explain_pass()); }

}  // namespace tare
