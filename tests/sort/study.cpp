// The report of the sort study, on invented times.

#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <vector>

#include <tare/report/sort_study.hpp>

namespace {

using cells = std::vector<std::string>;

tare::case_result timed(const std::string& workload, std::int64_t row_size, double seconds,
                        const std::string& kernel = "") {
  tare::case_result result{
      .workload = workload, .memory = "standard", .axes = {{"row_size", row_size}}};
  if (!kernel.empty()) result.axes.push_back({"kernel", kernel, true});
  result.kernel.emplace().median = seconds;
  result.first_call = 1000 * seconds;
  return result;
}

}  // namespace

TEST_CASE("the first call stands apart from the steady time") {
  const auto report = tare::report::sort_study(
      {.cases = {timed("bitonic_sort", 128, 2e-6), timed("bitonic_sort", 512, 3e-6)}});
  CHECK(report.conclusion ==
        "The first call of bitonic_sort took 2.00 ms, and the same sort takes "
        "2.00 µs once steady.");
  REQUIRE(report.tables.size() == 1);
  CHECK(report.tables[0].rows[0] == cells{"row_size", "first call", "kernel time"});
  CHECK(report.tables[0].rows[2] == cells{"512", "3.00 ms", "3.00 µs"});
}

TEST_CASE("the ratio is to the best peer that ran, at each row length") {
  tare::case_result failed = timed("cub_kernel_sort", 32, 1e-9, "wrong");
  failed.status = tare::status::failed;
  failed.kernel.reset();
  const auto report = tare::report::sort_study(
      {.cases = {timed("bitonic_sort", 32, 1e-4), timed("bitonic_sort", 65536, 4e-3),
                 timed("bitonic_sort", 7, 1e-4), timed("cub_kernel_sort", 32, 3e-4, "slow"),
                 timed("cub_kernel_sort", 32, 2e-4, "fast"), failed,
                 timed("cub_segmented_sort", 32, 1e-3), timed("cub_segmented_sort", 65536, 2e-3)}});
  CHECK(report.conclusion == "bitonic_sort runs at 0.50x to 2.00x the speed of its best peer.");
  const auto& rows = report.tables.at(0).rows;
  REQUIRE(rows.size() == 3);
  CHECK(rows[1] == cells{"row_size=32 [standard]", "fast", "200 µs", "100 µs", "2.00x"});
  CHECK(rows[2][1] == "cub_segmented_sort");
}

TEST_CASE("a run without times has no conclusion") {
  tare::case_result skipped{.workload = "bitonic_sort", .status = tare::status::skipped};
  CHECK(tare::report::sort_study({.cases = {skipped}}).conclusion.empty());
}
