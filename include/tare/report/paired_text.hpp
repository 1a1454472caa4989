#pragma once

#include <cstdio>
#include <string>

#include <tare/report/caveats.hpp>
#include <tare/report/ratio_text.hpp>
#include <tare/report/table.hpp>
#include <tare/result/paired_result.hpp>

namespace tare {

/// A row for each variant.
inline std::string to_text(const paired_result& result) {
  if (result.variants.empty()) {
    return report::wrapped(name_of(result.status) + (": " + result.reason));
  }
  const variant_result& first = result.variants.front();
  report::table shown{.title = result.debug_build ? report::debug_build_warning : "",
                      .rows = {{"", "time", "/ " + first.name, "95% interval", "verdict"}},
                      .notes = {std::to_string(first.time.samples.size()) + " rounds, " +
                                result.timer + " timer, " + name_of(first.time.cache) + " cache, " +
                                report::text_in("Hz", first.time.sm_clock_hz.value_or(0))}};
  for (const variant_result& each : result.variants) {
    auto cells = report::ratio_cells(each.ratio, each.verdict,
                                     stats::smallest_visible_change(each.ratio, result.threshold));
    if (&each == &first) cells.assign(cells.size(), "");
    cells.insert(cells.begin(), {each.name, text::time(each.time.median)});
    shown.rows.push_back(cells);
    for (const auto& caveat : report::sample_caveats(each.time, result.timer)) {
      shown.notes.push_back(each.name + ": " + caveat);
    }
  }
  return report::render(shown);
}

/// Writes a paired comparison to standard output.
inline void print(const paired_result& result) {
  static_cast<void>(std::fputs(to_text(result).c_str(), stdout));
}

}  // namespace tare
