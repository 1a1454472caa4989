// The paired comparison, on the stand-in runtime and its invented device time.

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include <tare/measure/paired_run.hpp>
#include <tare/report/paired_text.hpp>

#include "stand_in/stand_in.hpp"

namespace tare {
namespace {

variant taking(const char* name, double seconds) {
  return {name, [=](cudaStream_t stream) { stand_in::launch(stream, [] {}, seconds); }};
}

paired_result compared(const std::vector<variant>& variants,
                       const settings& asked = {.budget = 60}) {
  stand_in::reset();
  return detail::measure_in_turns(*stand_in::compiled_code().kernels, variants,
                                  detail::choose_timer<event_timer>(), asked);
}

TEST_CASE("each variant gets its own time, ratio and verdict") {
  const paired_result result =
      compared({taking("a", 1e-3), taking("b", 1.01e-3), taking("c", 1e-3), taking("d", 5e-4)});
  REQUIRE(result.variants.size() == 4);
  CHECK(result.variants[1].ratio.median == doctest::Approx(1.01).epsilon(1e-3));
  CHECK(result.variants[1].verdict == stats::verdict::slower);
  CHECK(result.variants[2].verdict == stats::verdict::same);
  CHECK(result.variants[3].verdict == stats::verdict::faster);
  CHECK(result.variants[3].time.median == doctest::Approx(5e-4).scale(0).epsilon(0.02));
  CHECK(result.variants[3].time.samples.size() % 4 == 0);
  CHECK(to_text(result).find("1.010 to 1.010") != std::string::npos);
  CHECK(stand_in::live_objects() == 0);
}

TEST_CASE("variants take turns, each after its own reset") {
  std::string seen;
  const auto noting = [&](char letter) {
    return [&seen, letter](cudaStream_t stream) {
      stand_in::launch(stream, [&seen, letter] { seen += letter; });
    };
  };
  const paired_result result =
      compared({{"a", noting('A'), noting('a')}, {"b", noting('B'), noting('b')}});
  CHECK(result.variants.at(1).verdict == stats::verdict::same);
  CHECK(seen.ends_with("aAbBbBaAaAbBbBaA"));
}

TEST_CASE("a budget too short for an interval gives times and no verdict") {
  const paired_result result = compared({taking("a", 1e-3), taking("b", 2e-3)}, {.budget = 1e-9});
  CHECK(result.variants.at(1).verdict == stats::verdict::cannot_tell);
  CHECK(result.variants.at(1).time.stop == stats::stop_reason::budget);
  CHECK(to_text(result).find("the budget ran out") != std::string::npos);
}

TEST_CASE("a variant that launches nothing fails the comparison by name") {
  const paired_result result = compared({taking("a", 1e-3), {"idle", [](cudaStream_t) {}}});
  CHECK(result.status == status::failed);
  CHECK(to_text(result).starts_with("failed: idle: the body launched nothing"));
}

TEST_CASE("one variant, or one without a body, is refused") {
  CHECK_THROWS_AS(compared({taking("a", 1e-3)}), input_error);
  CHECK_THROWS_AS(compared({taking("a", 1e-3), {"b", nullptr}}), input_error);
}

}  // namespace
}  // namespace tare
