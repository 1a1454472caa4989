// The references and checks of the data-transfer workloads, on the host.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include "support/host_case.hpp"

namespace {

using tare::test::host_case;
using floats = std::vector<float>;
using settings = std::vector<std::string>;

/// The buffer `output`, after the reference has run on `inputs`.
floats answer(const std::string& workload, const settings& axes, const std::vector<floats>& inputs,
              std::size_t output) {
  host_case subject(workload, axes);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    REQUIRE(subject.buffer<float>(index).size() == inputs[index].size());
    std::ranges::copy(inputs[index], subject.buffer<float>(index).begin());
  }
  subject.run_reference();
  const auto result = subject.buffer<float>(output);
  return {result.begin(), result.end()};
}

void check_near(const floats& actual, const std::vector<double>& expected, double within = 1e-6) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t index = 0; index < actual.size(); ++index) {
    CAPTURE(index);
    CHECK(actual[index] == doctest::Approx(expected[index]).epsilon(within));
  }
}

/// A 1 among zeros.
floats impulse(std::size_t count, std::size_t at) {
  floats values(count);
  values[at] = 1;
  return values;
}

}  // namespace

TEST_CASE("vector_seq repeats its step") {
  check_near(answer("vector_seq", {"n=3", "repeats=2"}, {{0, 1, -1}}, 0), {2.31, 3.52, 1.1});
  // The step's fixed point is -11, so r steps give 1.1^r (x + 11) - 11.
  check_near(answer("vector_seq", {"n=2"}, {{0.5F, -1}}, 0),
             {std::pow(1.1, 100) * 11.5 - 11, std::pow(1.1, 100) * 10 - 11}, 1e-5);
  CHECK(std::isfinite(answer("vector_seq", {"n=1", "repeats=800"}, {{1}}, 0)[0]));
}

TEST_CASE("vector_rand gives vector_seq's values, shuffled within each window") {
  floats inputs(250);
  std::iota(inputs.begin(), inputs.end(), 0);
  const floats in_order = answer("vector_seq", {"n=250", "repeats=3"}, {inputs}, 0);
  floats shuffled = answer("vector_rand", {"n=250", "repeats=3", "window=100"}, {inputs}, 1);
  for (const auto& [first, last] : {std::pair{0, 100}, {100, 200}, {200, 250}}) {
    CHECK_FALSE(std::is_sorted(shuffled.begin() + first, shuffled.begin() + last));
    std::sort(shuffled.begin() + first, shuffled.begin() + last);
  }
  CHECK(shuffled == in_order);
}

TEST_CASE("saxpy adds 1.1 x each time") {
  check_near(answer("saxpy", {"n=2", "repeats=1"}, {{1, -2}, {3, 5}}, 1), {4.1, 2.8});
  check_near(answer("saxpy", {"n=2"}, {{1, -2}, {3, 5}}, 1), {113, -215});
}

TEST_CASE("gemv reads its matrix by rows") {
  check_near(answer("gemv", {"rows=2", "cols=3"}, {{1, 2, 3, 4, 5, 6}, {1, 0, -2}, {10, 20}}, 2),
             {5.5, 13.2});
}

TEST_CASE("2DCONV answers an impulse with its weights, mirrored") {
  // clang-format off
  check_near(answer("2DCONV", {"rows=5", "cols=6"}, {impulse(30, 2 * 6 + 2)}, 1),
             {0,    0,   0,    0, 0, 0,
              0,  0.1, 0.7,  0.4, 0, 0,
              0, -0.9, 0.6, -0.3, 0, 0,
              0, -0.8, 0.5,  0.2, 0, 0,
              0,    0,   0,    0, 0, 0});
  // clang-format on
}

TEST_CASE("3DCONV weighs each of a cell's 27 neighbours") {
  // clang-format off
  const std::vector<double> weights{-1, 0, 2,   0, 0, 5,   0,  0, -8,
                                     0, -3, 0,  0, 6, 0,   0, -9,  0,
                                    21, 0, 4,   0, 0, 7,   0,  0, 10};
  // clang-format on
  for (std::size_t at = 0; at < weights.size(); ++at) {
    // The neighbours of cell (1, 1, 1) in a grid of 3 by 4 by 5.
    const floats inputs = impulse(60, at / 9 * 20 + at / 3 % 3 * 5 + at % 3);
    CHECK(answer("3DCONV", {"planes=3", "rows=4", "cols=5"}, {inputs}, 1)[26] == weights[at]);
  }
}

TEST_CASE("a convolution's border is 0") {
  std::vector<double> cube(27);
  cube[13] = 34;
  check_near(answer("3DCONV", {"n=3"}, {floats(27, 1)}, 1), cube);
  check_near(answer("2DCONV", {"n=3"}, {floats(9, 1)}, 1), {0, 0, 0, 0, 0.5, 0, 0, 0, 0});
  check_near(answer("2DCONV", {"n=2"}, {floats(4, 1)}, 1), {0, 0, 0, 0});
  check_near(answer("3DCONV", {"n=3", "planes=1"}, {floats(9, 1)}, 1), std::vector<double>(9));
}

TEST_CASE("each check refuses a kernel that does nothing, and one element that is slightly off") {
  struct example {
    std::string workload;
    settings axes;
    std::size_t output;
  };
  for (const example& each : std::vector<example>{{"vector_seq", {"n=1001"}, 0},
                                                  {"vector_seq", {"n=9", "repeats=800"}, 0},
                                                  {"vector_rand", {"n=1001"}, 1},
                                                  {"saxpy", {"n=1001"}, 1},
                                                  {"saxpy", {"n=9", "repeats=1"}, 1},
                                                  {"gemv", {"rows=31", "cols=301"}, 2},
                                                  {"2DCONV", {"rows=7", "cols=9"}, 1},
                                                  {"3DCONV", {"n=5"}, 1}}) {
    CAPTURE(each.workload);
    host_case subject(each.workload, each.axes);
    CHECK(subject.objection().starts_with("wrong answer"));
    subject.run_reference();
    CHECK(subject.objection().empty());

    const auto output = subject.buffer<float>(each.output);
    for (const std::size_t index : {std::size_t{0}, output.size() / 2, output.size() - 1}) {
      const float right = output[index];
      output[index] += 1e-3F * std::max(1.0F, std::abs(right));
      CHECK(subject.objection().find("index " + std::to_string(index) + ":") != std::string::npos);
      output[index] = right;
    }
  }
}

TEST_CASE("values that no kernel could run are refused") {
  CHECK_THROWS_AS(host_case("vector_seq", {"repeats=801"}), tare::input_error);
  CHECK_THROWS_AS(host_case("vector_rand", {"repeats=801"}), tare::input_error);
  CHECK_THROWS_AS(host_case("vector_seq", {"threads=1025"}), tare::input_error);
  CHECK_THROWS_AS(host_case("vector_rand", {"window=0"}), tare::input_error);
  CHECK_THROWS_AS(host_case("gemv", {"cols=0"}), tare::input_error);
}

TEST_CASE("extents whose product overflows are skipped") {
  CHECK_THROWS_AS(host_case("2DCONV", {"n=2^32"}), tare::skipped_case);
  CHECK_THROWS_AS(host_case("3DCONV", {"n=2^22"}), tare::skipped_case);
  CHECK_THROWS_AS(host_case("gemv", {"rows=2^62", "cols=4"}), tare::skipped_case);
}
