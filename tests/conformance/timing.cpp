// What a time covers, and what one case may leave to the next, on the stand-in runtime.

#include <doctest/doctest.h>

#include <cstdlib>
#include <functional>
#include <memory>
#include <tuple>

#include <tare/measure/body_case.hpp>
#include <tare/report/compare/comparison.hpp>
#include <tare/report/print.hpp>

#include "conformance/probe.hpp"
#include "stand_in/stand_in.hpp"
#include "support/run_case.hpp"

namespace tare::test {
namespace {

using stand_in::fresh_runtime;

case_result measure_kernel(const std::function<void()>& kernel, double seconds,
                           const settings& asked = {}, const detail::timer_request& timer = {}) {
  const auto body = [&](cudaStream_t stream) { stand_in::launch(stream, kernel, seconds); };
  return detail::measure_body(compiled_code(), body, {}, {timer, asked});
}

/// A timer is calibrated once a process, so a card with another clock needs another name.
struct coarse_timer : event_timer {
  static constexpr auto name = "coarse";
};

/// Calls `last_words` when the workload is destroyed, and `first_words` in its set-up.
struct untidy {
  static constexpr auto name = "untidy";
  std::function<void(cudaStream_t)> first_words = [](cudaStream_t) {};
  std::function<void()> last_words = [] {};
  std::shared_ptr<void> owned{};

  void prepare() {
    owned = std::shared_ptr<void>(nullptr, [words = last_words](void*) { words(); });
  }
  static auto buffers() { return std::tuple{out<int>(1)}; }
  void set_up(launch on, span<int> /*y*/) const { first_words(on.stream()); }
  static void run(launch on, span<int> y) {
    stand_in::launch(on.stream(), [=] { y[0] = 1; });
  }
  static void reference(span<int> y) { y[0] = 1; }
};

}  // namespace

TEST_CASE_FIXTURE(fresh_runtime,
                  "a timer's step is measured, and the gate sees no change within it") {
  CHECK(measure_kernel([] {}, 10e-6).kernel->resolution == 32e-9);
  stand_in::device().clock_step = 1.024e-6;
  const auto run_of = [](double seconds) {
    return results{{}, {measure_kernel([] {}, seconds, {}, detail::choose_timer<coarse_timer>())}};
  };
  const results before = run_of(10.7e-6);
  const results after = run_of(10.8e-6);
  const kernel_time& time = *before.cases[0].kernel;
  CHECK(time.resolution == doctest::Approx(1.024e-6).scale(0).epsilon(1e-3));
  CHECK((*time.low <= 10.7e-6 && 10.7e-6 <= *time.high));
  CHECK(!time.clusters);
  const auto found = report::compare(before, after, {}, [](const case_result&) { return true; });
  CHECK(found.times.at(0).verdict == stats::verdict::cannot_tell);
}

TEST_CASE_FIXTURE(fresh_runtime, "a load that pulls the clock down also gets a sustained time") {
  const settings asked{.budget = 0.5};
  CHECK(!measure_kernel([] {}, 1e-3, asked).kernel->sustained);
  const auto heavy = [] { stand_in::device().clock_share = 0.5; };
  const case_result result = measure_kernel(heavy, 1e-3, asked);
  const double halved = stand_in::device().sm_clock_hz / 2;
  CHECK(*result.kernel->sm_clock_hz == doctest::Approx(halved));
  const sustained_time load = result.kernel->sustained.value();
  CHECK(load.median == doctest::Approx(1e-3).scale(0));
  CHECK(load.duration >= 0.5);
  CHECK(mentions(to_text(result), "sustained 1.00 ms, " + report::text_in("Hz", halved)));
  CHECK(!measure_kernel(heavy, 1e-3, {.sustain = 0}).kernel->sustained);
  CHECK(!measure_kernel(heavy, 1e-3, {.budget = 0.1}).kernel->sustained);
}

TEST_CASE_FIXTURE(fresh_runtime, "any case can be asked for a sustained time, and stays right") {
  const case_result result = run_case(probe{}, standard_memory, {.budget = 1e-9, .sustain = 0.02});
  CHECK(result.verified);
  CHECK(result.kernel->sustained.value().median > 0);
  CHECK_THROWS_AS(run_case(probe{}, standard_memory, {.sustain = -1}), input_error);
  CHECK_THROWS_AS(run_case(probe{}, standard_memory, {.kernel = false, .sustain = 1}), input_error);
}

TEST_CASE_FIXTURE(fresh_runtime, "a tired card rests before a case runs") {
  stand_in::device().tired_readings = 20;
  int tired_runs = 0;
  const auto kernel = [&] { tired_runs += stand_in::device().tired_readings > 0 ? 1 : 0; };
  CHECK(measure_kernel(kernel, 1e-5).kernel->sm_clock_hz == stand_in::device().sm_clock_hz);
  CHECK(tired_runs == 0);
}

TEST_CASE_FIXTURE(fresh_runtime, "a case answers for its own destructor") {
  int not_allocated = 0;
  const case_result result = run_case(untidy{.last_words = [&] { cudaFree(&not_allocated); }});
  CHECK(mentions(to_text(result), "failed in clean-up: a destructor left a CUDA error"));
  CHECK(!result.kernel);
  CHECK(run_case(untidy{}).verified);
}

TEST_CASE_FIXTURE(fresh_runtime, "a capture that an exception left open is ended") {
  const auto captures = [](cudaStream_t stream) {
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    fail("in the capture");
  };
  detail::case_series session;
  detail::job_of<untidy> guilty({captures}, compiled_code());
  detail::job_of<untidy> innocent({}, compiled_code());
  const settings once{.budget = 1e-9};
  CHECK(detail::measure_case(session, guilty, standard_memory, {{}, once}, {}).step == "prepare");
  CHECK(detail::measure_case(session, innocent, standard_memory, {{}, once}, {}).verified);
}

TEST_CASE_FIXTURE(fresh_runtime, "a workload's L2 settings go with it") {
  stand_in::device().persisting_l2_bytes = 100;
  const auto persists = [](cudaStream_t) {
    check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 4096));
    stand_in::device().l2_policy_set = true;
  };
  CHECK(run_case(untidy{persists}).verified);
  CHECK(stand_in::device().persisting_l2_bytes == 100);
  CHECK(!stand_in::device().l2_policy_set);
}

TEST_CASE_FIXTURE(fresh_runtime, "once is one checked run, alone in the profiler's range") {
  const case_result result = run_case(untidy{}, standard_memory, {.once = true});
  CHECK(result.verified);
  CHECK(result.checked_runs == 1);
  CHECK(stand_in::seen().profiled_launches == 1);
  CHECK((!result.kernel && !result.phases && !result.first_call && !result.setup_time));
  CHECK(run_case(probe{.skipped = 1}, standard_memory, {.once = true}).status == status::failed);
}

TEST_CASE_FIXTURE(fresh_runtime, "under Nsight Compute there is no time") {
  setenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR", "/", 1);
  stand_in::seen().profiling = true;
  const case_result result = measure_kernel([] {}, 1e-3);
  unsetenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR");
  CHECK(!result.kernel);
  CHECK(mentions(to_text(result), "not timed: Nsight Compute"));
  CHECK(stand_in::seen().profiled_launches == 1);
}

}  // namespace tare::test
