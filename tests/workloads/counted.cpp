// Outputs that are valid up to a count, on the stand-in runtime.

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>

#include <tare/memory/policies.hpp>
#include <tare/report/print.hpp>

#include "stand_in/stand_in.hpp"
#include "support/run_case.hpp"

namespace tare::test {
namespace {

using stand_in::fresh_runtime;

constexpr std::size_t capacity = 200;

bool is_positive(float value) { return value > 0; }

/// Keeps the positive values. `then` is what a test does to the outputs after that.
template <std::integral Count>
struct select {
  static constexpr auto name = "select";
  std::function<void(span<float> y, Count& kept, int run)> then = [](span<float>, Count&, int) {};
  std::string counter = "kept";
  std::size_t index = 1;
  int runs = 0;

  [[nodiscard]] auto buffers() const {
    return std::tuple{in<float>(capacity).named("x"),
                      out<float>(capacity).named("y").counted_by(counter, index),
                      out<Count>(2).named("kept")};
  }
  void run(launch on, span<const float> x, span<float> y, span<Count> kept) {
    stand_in::launch(on.stream(), [=, this] {
      reference(x, y, kept);
      then(y, kept[1], ++runs);
    });
  }
  static void reference(span<const float> x, span<float> y, span<Count> kept) {
    kept[0] = 1;
    kept[1] = static_cast<Count>(std::ranges::copy_if(x, y.begin(), is_positive).out - y.begin());
  }
};

TEST_CASE_TEMPLATE("a tail that is not written is not compared", Count, std::uint8_t, int,
                   std::int64_t) {
  const fresh_runtime runtime;
  for (const auto& memory : detail::choose_memories(policies<standard, uvm, zero_copy>{})) {
    const case_result result = run_case(select<Count>{}, memory);
    INFO(to_text(result));
    CHECK((result.verified || result.status == status::skipped));
  }
  CHECK(run_case(select<Count>{}, detail::choose_memory<host>()).status == status::ok);
}

TEST_CASE_FIXTURE(fresh_runtime, "the tail may hold anything, and the valid part may not") {
  const auto reason = [](const decltype(select<int>::then)& then) {
    return run_case(select<int>{then}).reason;
  };
  CHECK(reason([](span<float> y, int&, int run) { y.back() = static_cast<float>(run); }) == "");
  CHECK(mentions(reason([](span<float> y, int& kept, int) { y[kept - 1U] = 2; }), "answer in y"));
  CHECK(mentions(reason([](span<float> y, int&, int run) { y[0] = run == 3 ? 2 : y[0]; }),
                 "right in 2 runs"));
  CHECK(mentions(reason([](span<float>, int& kept, int) { --kept; }), "answer in kept at index 1"));
  CHECK(mentions(reason([](span<float>, int& kept, int run) { kept -= run == 3 ? 1 : 0; }),
                 "answer in kept"));
  CHECK(reason([](span<float>, int& kept, int) { kept = 201; }) ==
        "the body left a count of 201 in kept, and y has 200 elements");
  CHECK(mentions(reason([](span<float>, int& kept, int) { kept = -3; }), "a count of -3 in kept"));
}

TEST_CASE_FIXTURE(fresh_runtime, "a count must be an element of an integer output") {
  CHECK(mentions(run_case(select<int>{.counter = "count"}).reason, "no buffer has that name"));
  CHECK(mentions(run_case(select<int>{.counter = "x"}).reason, "out or inout buffer of integers"));
  CHECK(mentions(run_case(select<int>{.counter = "y"}).reason, "out or inout buffer of integers"));
  CHECK(mentions(run_case(select<int>{.index = 2}).reason, "has no index 2"));
}

TEST_CASE_FIXTURE(fresh_runtime, "an output that ends early and names no count is told how to") {
  CHECK(mentions(run_case(select<int>{.counter = ""}).reason, ".counted_by("));
}

/// In any order, as a select by atomics leaves them.
struct judged_select : select<int> {
  bool counts = true;

  void verify(span<const float> x, span<const float> y, span<const int> /*kept*/) const {
    if (!std::ranges::all_of(y, is_positive)) fail("a value is not positive");
    if (counts && std::ssize(y) != std::ranges::count_if(x, is_positive)) fail("some are missing");
  }
  static value_list values(span<const float> y, span<const int> /*kept*/) {
    return {{"seen", static_cast<double>(y.size())}};
  }
};

TEST_CASE_FIXTURE(fresh_runtime, "verify and values see only the valid part") {
  int kept = 0;
  const case_result result =
      run_case(judged_select{{[&](span<float>, int& count, int) { kept = count; }}});
  CHECK(result.verified);
  CHECK(find_figure(result.values, "seen") == kept);
  CHECK(mentions(run_case(judged_select{{}, false}).reason, "not verified: verify passes"));
}

}  // namespace
}  // namespace tare::test
