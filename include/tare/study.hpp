#pragma once

// A study with a report of its own: `TARE_STUDY`, and what makes a document from a run's cases. The
// host compiler is enough for it.
//
//   tare::report::document by_size(const tare::results& run) {
//     using namespace tare::report;
//     document made;
//     made.conclude("One sentence that holds for someone who reads nothing else.");
//     made.add(chart_of("Time against size", all_cases(run), by_axis("n"),
//     figure_named("median"))); return made;
//   }
//   TARE_STUDY(.name = "sizes", .parts = {{"axpy"}}, .report = by_size);

#include <tare/requirements.hpp>

#include <tare/registry/catalog.hpp>
#include <tare/report/baseline.hpp>
#include <tare/report/document.hpp>
#include <tare/report/pivot.hpp>
