// A study with a conclusion and a chart of its own. The page draws the chart, and a terminal shows
// it as a table:
//
//   17_own_study --html sizes.html

#include <tare/study.hpp>
#include <tare/workload.cuh>

#include "axpy.cuh"

TARE_REGISTER(axpy).axis("n", &axpy::n, tare::powers_of_two(16, 26));

tare::report::document bandwidth_by_size(const tare::results& run) {
  using namespace tare::report;
  const figure& bandwidth = figure_named("bytes_per_second");
  const case_list timed = timed_cases(all_cases(run));
  if (timed.empty()) return {};

  const tare::case_result& best =
      *std::ranges::max(timed, {}, [&](const auto* each) { return bandwidth.value(*each); });
  document made;
  made.conclude("axpy reaches " + text_in("B/s", *bandwidth.value(best)) +
                " at n=" + axis_text(best, "n") + ".");
  made.add(chart_of("Bandwidth against size", all_cases(run), by_axis("n"), bandwidth));
  return made;
}

TARE_STUDY(.name = "sizes", .parts = {{"axpy"}}, .by_default = true, .report = bandwidth_by_size);
