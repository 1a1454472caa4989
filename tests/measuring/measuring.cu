// What the timers make of awkward bodies, on a GPU. Each kernel spins for a known time, so these
// check that a reading is true, not that anything is fast.

#include <doctest/doctest.h>

#include <cstdint>
#include <string>

#include <tare/tare.cuh>

namespace {

constexpr double us = 1e-6;
const tare::settings briefly{.budget = 0.1};

__global__ void spin_kernel(std::uint64_t nanoseconds) {
  const std::uint64_t start = tare::device_nanoseconds();
  while (tare::device_nanoseconds() - start < nanoseconds) {
  }
}

void spin(cudaStream_t stream, double seconds) {
  spin_kernel<<<1, 1, 0, stream>>>(static_cast<std::uint64_t>(seconds * 1e9));
}

/// A kernel of its own for each `Instance`, which CUDA loads when it is first launched.
template <int Instance>
__global__ void late_kernel() {}

void host_waits(double seconds) {
  for (const tare::stopwatch clock; clock.elapsed() < seconds;) {
  }
}

double time_of(const tare::case_result& result) {
  REQUIRE(result.reason == "");
  MESSAGE(tare::to_text(result));
  return result.kernel->median;
}

bool mentions(const tare::case_result& result, const std::string& part) {
  return tare::to_text(result).find(part) != std::string::npos;
}

}  // namespace

TEST_CASE_TEMPLATE("each timer reads a kernel of known length", Timer, tare::activity_timer,
                   tare::event_timer, tare::graph_timer, tare::wall_timer) {
  const auto result = tare::measure<Timer>([](cudaStream_t s) { spin(s, 1000 * us); }, briefly);
  CHECK(time_of(result) >= 1000 * us);
  CHECK(time_of(result) < 1100 * us);
  CHECK(result.timer == Timer::name);
  CHECK(result.kernel->floor > 0);
  CHECK(result.kernel->sm_clock_hz > 1e8);
}

TEST_CASE_TEMPLATE("a wait on the host stays out of device time", Timer, tare::activity_timer,
                   tare::event_timer) {
  const auto twice = [](double wait) {
    return time_of(tare::measure<Timer>(
        [&](cudaStream_t s) {
          for (int launch = 0; launch < 2; ++launch) host_waits(wait), spin(s, 2 * us);
        },
        briefly));
  };
  CHECK(std::abs(twice(100 * us) - twice(0)) < 1 * us);
}

TEST_CASE("the wall timer shows a wait on the host") {
  const auto body = [](cudaStream_t s) { host_waits(100 * us), spin(s, 2 * us); };
  CHECK(time_of(tare::measure<tare::wall_timer>(body, briefly)) > 102 * us);
}

TEST_CASE("the default timer goes by the number of launches") {
  const auto launching = [](int count) {
    return tare::measure(
        [=](cudaStream_t s) {
          for (int launch = 0; launch < count; ++launch) spin(s, 2 * us);
        },
        briefly);
  };
  const auto few = launching(8);
  CHECK(time_of(few) > 16 * us);
  CHECK(few.timer == "activity");
  CHECK(few.kernel->launches == 8);
  CHECK(few.kernel->busy < few.kernel->median);
  CHECK(launching(9).timer == "event");
  const auto overfull = launching(5000);
  CHECK(time_of(overfull) > 10'000 * us);
}

TEST_CASE("a body that synchronises or loads a module is measured") {
  const auto waiting = tare::measure(
      [](cudaStream_t s) {
        spin(s, 100 * us);
        tare::check(cudaStreamSynchronize(s));
      },
      briefly);
  CHECK(time_of(waiting) == doctest::Approx(100 * us).scale(0).epsilon(0.05));
  CHECK(!waiting.kernel->gated);

  int calls = 0;
  const auto loading = tare::measure(
      [&](cudaStream_t s) {
        spin(s, 100 * us);
        if (++calls == 2) late_kernel<0><<<1, 1, 0, s>>>();
        if (calls == 7) late_kernel<1><<<1, 1, 0, s>>>();
      },
      briefly);
  CHECK(time_of(loading) == doctest::Approx(100 * us).scale(0).epsilon(0.05));
}

TEST_CASE("work on another stream is counted, or refused") {
  const auto other = tare::make_stream(cudaStreamNonBlocking);
  const auto astray = [&](cudaStream_t s) { spin(s, 2 * us), spin(other.get(), 500 * us); };
  const auto counted = tare::measure(astray, briefly);
  CHECK(time_of(counted) >= 500 * us);
  CHECK(counted.timer == "activity");
  CHECK(time_of(tare::measure<tare::wall_timer>(astray, briefly)) >= 500 * us);
  CHECK(mentions(tare::measure<tare::event_timer>(astray), "another stream"));
  CHECK(mentions(tare::measure<tare::graph_timer>(astray), "another stream"));

  const auto event = tare::make_event(cudaEventDisableTiming);
  const auto joined = [&](cudaStream_t s) {
    tare::check(cudaEventRecord(event.get(), s));
    tare::check(cudaStreamWaitEvent(other.get(), event.get()));
    spin(other.get(), 500 * us);
    tare::check(cudaEventRecord(event.get(), other.get()));
    tare::check(cudaStreamWaitEvent(s, event.get()));
  };
  CHECK(time_of(tare::measure<tare::event_timer>(joined, briefly)) >= 500 * us);
  const auto on_default = [](cudaStream_t) { spin(nullptr, 500 * us); };
  CHECK(time_of(tare::measure<tare::event_timer>(on_default, briefly)) >= 500 * us);

  // With CUPTI's records taken, as under a profiler.
  const tare::cupti::work_recorder taken;
  CHECK(mentions(tare::measure(astray), "another stream"));
  CHECK(mentions(tare::measure([](cudaStream_t) {}), "launched nothing"));
  CHECK(tare::measure(on_default, briefly).timer == "event");
  CHECK(tare::measure(joined, briefly).timer == "event");
  CHECK(mentions(tare::measure<tare::activity_timer>(joined), "skipped"));
}

TEST_CASE("a body that launches nothing, or fails to, has no time") {
  CHECK(mentions(tare::measure([](cudaStream_t) {}), "launched nothing"));
  CHECK(mentions(tare::measure([](cudaStream_t s) { spin_kernel<<<1, 4096, 0, s>>>(0); }),
                 "launch failed"));
}

TEST_CASE("the budget bounds the number of slow samples") {
  const tare::settings exactly{.precision = 0, .budget = 0.12};
  const auto slow_reset =
      tare::measure([](cudaStream_t s) { spin(s, 1 * us); }, [] { host_waits(0.05); }, exactly);
  CHECK(time_of(slow_reset) < 10 * us);
  CHECK(slow_reset.kernel->samples.size() <= 3);
  const auto slow_body = tare::measure([](cudaStream_t s) { spin(s, 0.1); }, exactly);
  CHECK(time_of(slow_body) >= 0.1);
  CHECK(slow_body.kernel->samples.size() <= 2);
}

TEST_CASE("times that fall and level off are reported at their level") {
  tare::stopwatch clock;
  int calls = 0;
  const auto result = tare::measure([&](cudaStream_t s) {
    if (++calls == 3) clock.lap();  // sampling begins
    spin(s, 100 * us * (1 + std::max(0.0, 0.15 - clock.elapsed())));
  });
  CHECK(time_of(result) < 102 * us);
}
