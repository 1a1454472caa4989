// The steps of a measurement, on the stand-in runtime and its invented device time.

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <vector>

#include <tare/memory/policies.hpp>
#include <tare/report/print.hpp>
#include <tare/timer/graph.hpp>

#include "stand_in/stand_in.hpp"
#include "support/run_case.hpp"

namespace tare::test {
namespace {

/// Sorts in place, and notes whether it was handed sorted keys.
struct sorter {
  static constexpr auto name = "sorter";
  std::size_t* stale_inputs;
  std::size_t n = 1000;

  [[nodiscard]] auto buffers() const { return std::tuple{inout<float>(n)}; }
  [[nodiscard]] tare::work work() const { return {.bytes = 100'000'000}; }
  void run(launch where, span<float> keys) const {
    const auto kernel = [this, keys] {
      *stale_inputs += std::is_sorted(keys.begin(), keys.end()) ? 1U : 0U;
      std::sort(keys.begin(), keys.end());
    };
    stand_in::launch(where.stream(), kernel, 50e-6);
  }
  static void verify(changed<float> keys) {
    if (!std::is_sorted(keys.after.begin(), keys.after.end())) fail("not sorted");
    if (keys.after[0] != std::ranges::min(keys.before)) fail("other keys");
  }
  static value_list values(changed<float> keys) {
    const auto count = static_cast<double>(keys.after.size());
    return {{"keys", count}, {"keys_per_second", count, reported_value::scale::per_second}};
  }
};

struct body {
  static constexpr auto name = "body";
  std::function<void(cudaStream_t)> queue;
  void run(launch where) const { queue(where.stream()); }
};

void ten_microseconds(cudaStream_t stream) {
  stand_in::launch(stream, [] {}, 10e-6);
}

struct counts {
  int prepared = 0, device_prepared = 0, generated = 0, referenced = 0;
};

struct copier {
  static constexpr auto name = "copier";
  counts* seen;
  void prepare() const { ++seen->prepared; }
  void prepare_device(const device_info& /*device*/) const { ++seen->device_prepared; }
  [[nodiscard]] auto buffers() const {
    return std::tuple{in<int>(1, [this](std::size_t) { return ++seen->generated; }), out<int>(1)};
  }
  static void run(launch where, span<const int> x, span<int> y) {
    stand_in::launch(where.stream(), [=] { y[0] = x[0]; });
  }
  void reference(span<const int> x, span<int> y) const { y[0] = x[0], ++seen->referenced; }
};

/// Adds `Step` to an output that starts at zero, and has members in their less usual forms.
template <int Step>
struct adder {
  static constexpr auto name = "adder";
  std::vector<int> work{};  // data, and no hook
  int* set_ups;

  static auto buffers() { return std::tuple{out<int>(1)}; }
  void set_up(launch /*where*/, span<int> /*sum*/) const { ++*set_ups; }
  static void run(launch where, span<int> sum) {
    stand_in::launch(where.stream(), [=] { sum[0] = Step; });
  }
  static void reference(span<int> sum) {
    if (sum[0] != 0) fail("the output does not start at zero");
    sum[0] += Step;
  }
  [[nodiscard]] value_list values(auto sum) const { return {{"sum", static_cast<double>(sum[0])}}; }
};

/// A timer from outside tare.
struct constant_timer {
  static constexpr auto name = "constant";
  static constexpr double resolution = 1e-9;
  std::vector<reading> readings;

  void queue(timed_work& work) {
    work.run();
    readings.push_back({0.25});
  }
  std::vector<reading> collect() { return std::exchange(readings, {}); }
};

}  // namespace

TEST_CASE("every sample gets fresh input and an empty cache, outside its time") {
  for (const auto& timer :
       {detail::request_timer<auto_timer>(), detail::request_timer<graph_timer>()}) {
    stand_in::reset();
    std::size_t stale = 0;
    const case_result result = run_case(sorter{&stale}, standard_memory, {}, timer);
    REQUIRE(result.reason == "");
    CHECK(stale == 0);
    CHECK(result.timer == (timer ? "graph" : "event"));
    CHECK(result.kernel->median == doctest::Approx(50e-6).scale(0));
    CHECK(result.kernel->floor == doctest::Approx(1e-6).scale(0));
    CHECK(result.kernel->gated);
    CHECK(stand_in::seen().cache_flushes > result.kernel->samples.size());
    CHECK(find_figure(result.values, "keys") == 1000);
    CHECK(find_figure(result.values, "keys_per_second") == doctest::Approx(2e7));
  }
}

TEST_CASE("every iteration of a life cycle gets fresh input") {
  std::size_t stale = 0;
  const auto result =
      run_case(sorter{&stale}, standard_memory, {.kernel = false, .budget = 1e-9, .iterations = 5});
  CHECK(result.verified);
  CHECK(result.checked_runs == 3 + 5);
  CHECK(stale == 0);
}

TEST_CASE("a warm cache is not emptied") {
  stand_in::reset();
  const auto result =
      run_case(body{ten_microseconds}, standard_memory, {.cache = cache_state::warm});
  CHECK(result.kernel->cache == cache_state::warm);
  CHECK(stand_in::seen().cache_flushes == 1);  // which loads the kernel
}

TEST_CASE("a low clock and a rate above the DRAM's peak stand beside the time") {
  stand_in::device().sm_clock_hz = 345e6;
  std::size_t stale = 0;
  const std::string printed = to_text(run_case(sorter{&stale}));
  CHECK(mentions(printed, "50.0 µs"));
  CHECK(mentions(printed, "345 MHz"));
  const double peak = describe_device(0).peak_bytes_per_second;
  CHECK(mentions(printed, "2.00 TB/s"));
  CHECK(mentions(printed, "2.00 TB/s cache") == (peak > 0 && peak < 2e12));
  stand_in::reset();
}

TEST_CASE("a body that synchronises is timed as its caller feels it") {
  const case_result result = run_case(body{[](cudaStream_t stream) {
    ten_microseconds(stream);
    check(cudaStreamSynchronize(stream));
  }});
  REQUIRE(result.reason == "");
  CHECK(!result.kernel->gated);
  CHECK(result.timer == "wall");
  CHECK(mentions(to_text(result), "not verified"));
}

TEST_CASE("a gate that gives up once costs one sample") {
  int calls = 0;
  const auto held_up_once = [&](cudaStream_t stream) {
    stand_in::launch(stream, [] {}, ++calls == 9 ? 1 : 10e-6);
    if (calls == 9) check(cudaStreamSynchronize(stream));
  };
  const case_result result = run_case(body{held_up_once}, standard_memory, {});
  CHECK(result.kernel->gated);
  CHECK(std::ranges::max(result.kernel->samples) < 11e-6);
}

TEST_CASE("a body that launches nothing, or fails to, has no time") {
  CHECK(mentions(run_case(body{[](cudaStream_t) {}}).reason, "launched nothing"));
  int not_a_stream = 0;
  const case_result result = run_case(
      body{[&](cudaStream_t) { ten_microseconds(reinterpret_cast<cudaStream_t>(&not_a_stream)); }});
  CHECK(mentions(to_text(result), "failed in first call: the body's launch failed"));
  CHECK(!result.kernel);
}

TEST_CASE("an illegal access names its step") {
  int calls = 0;
  const case_result result = run_case(body{[&](cudaStream_t stream) {
                                        ten_microseconds(stream);
                                        if (++calls > 6)
                                          stand_in::launch(stream, stand_in::illegal_access);
                                      }},
                                      standard_memory, {});
  CHECK(mentions(to_text(result), "failed in kernel time: an illegal memory access"));
  CHECK(!result.first_call);
  CHECK(stand_in::live_objects() == 0);
  stand_in::reset();
}

TEST_CASE("a timer asked for by name is never swapped") {
  const auto with = [](const detail::timer_request& timer) {
    return run_case(body{ten_microseconds}, standard_memory, {.budget = short_budget}, timer);
  };
  CHECK(with(detail::request_timer<constant_timer>()).kernel->median == 0.25);
  CHECK(with(detail::request_timer<wall_timer>()).timer == "wall");
  const case_result without_cupti = with(detail::request_timer<activity_timer>());
  CHECK(without_cupti.timer == "activity");
  CHECK(without_cupti.status != status::ok);
}

TEST_CASE("a spent budget still gives one sample and one life cycle") {
  std::size_t stale = 0;
  const case_result result = run_case(sorter{&stale}, standard_memory, {.budget = 1e-9});
  CHECK(result.kernel->samples.size() == 1);
  CHECK(!result.kernel->low);
  CHECK(result.kernel->stop == stats::stop_reason::budget);
  CHECK(result.phases->totals.size() == 1);
  CHECK_THROWS_AS(run_case(sorter{&stale}, standard_memory, {.budget = 0}), input_error);
}

TEST_CASE("passes run on the resident case") {
  std::size_t stale = 0;
  const pass twice = [](const resident_case& subject, case_result& result) {
    for (int run = 0; run < 2; ++run) subject.reset(), subject.run();
    subject.wait();
    result.counters.push_back({"runs", 2});
  };
  const auto result =
      run_case(sorter{&stale}, standard_memory, {.budget = short_budget, .passes = {twice}});
  CHECK(find_figure(result.counters, "runs") == 2);
  CHECK(stale == 0);
}

TEST_CASE("two workloads of one name do not share an answer") {
  int set_ups = 0;
  detail::job_of<adder<2>> two({.set_ups = &set_ups}, compiled_code());
  detail::job_of<adder<3>> three({.set_ups = &set_ups}, compiled_code());
  detail::case_series session;
  const auto sum_of = [&](detail::job& job) {
    const settings once{.life_cycle = false, .budget = 1e-9};
    const auto result = detail::measure_case(session, job, standard_memory, {{}, once}, {});
    return find_figure(result.values, "sum");
  };
  CHECK(sum_of(two) == 2);
  CHECK(sum_of(three) == 3);
  CHECK(set_ups == 2);
}

TEST_CASE("under host, every run of the reference finds its outputs at zero") {
  CHECK(run_case(adder<1>{}, detail::choose_memory<host>()).status == status::ok);
}

TEST_CASE("a workload is prepared once, and its inputs and answer serve every policy") {
  counts seen;
  detail::job_of<copier> job({&seen}, compiled_code());
  detail::case_series session;
  for (const auto& policy : detail::choose_memories(policies<standard, pinned, bounce>{})) {
    CHECK(detail::measure_case(session, job, policy, {{}, {.budget = 1e-9}}, {}).verified);
  }
  CHECK(std::vector{seen.prepared, seen.device_prepared, seen.generated, seen.referenced} ==
        std::vector{1, 1, 1, 1});
}

}  // namespace tare::test
