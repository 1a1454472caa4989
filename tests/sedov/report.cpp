#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <vector>

#include <tare/report/sedov_study.hpp>

namespace {

tare::case_result timed(std::int64_t n, double cycles, const char* memory, double rate) {
  tare::case_result result{.workload = "sedov",
                           .memory = memory,
                           .axes = {{"n", n}, {"scratch", std::string("reuse")}},
                           .values = {{"cycles", cycles}, {"element_cycles_per_second", rate}}};
  result.kernel.emplace().median = 0.0064;
  return result;
}

using row = std::vector<std::string>;

}  // namespace

TEST_CASE("the study compares with LULESH only at its sizes, and says how the work differs") {
  const auto study =
      tare::report::sedov_study({.cases = {timed(64, 64, "standard", 2.94e9),
                                           timed(64, 32, "pinned", 4e9),
                                           {.workload = "sedov", .status = tare::status::failed}}});
  CHECK(study.conclusion ==
        "The blast runs at up to 4.00 billion element-cycles a second, at n=64 under pinned.");
  const auto& speeds = study.tables.at(0);
  REQUIRE(speeds.rows.size() == 3);
  CHECK(speeds.rows[1] == row{"64", "64", "reuse", "standard", "6.40 ms", "100 µs", "2.94 billion",
                              "1.47 billion", "2.00x"});
  CHECK(speeds.rows[2] ==
        row{"64", "32", "reuse", "pinned", "6.40 ms", "200 µs", "4.00 billion", "", ""});
  CHECK(speeds.notes.at(0).find("index arrays") != std::string::npos);
}

TEST_CASE("the CPU is not compared with LULESH's GPU") {
  const auto study = tare::report::sedov_study({.cases = {timed(64, 64, "host", 5e6)}});
  CHECK(study.conclusion.ends_with("5.00 million element-cycles a second, at n=64 on the CPU."));
  CHECK(study.tables.at(0).rows[0].back() == "rate");
}

TEST_CASE("a run with no kernel time has no conclusion") {
  CHECK(tare::report::sedov_study({.cases = {{.workload = "sedov"}}}).conclusion.empty());
}
