#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include <tare/cupti/traced_sample.hpp>

namespace tare::cupti {

constexpr auto gate = device_work::kind::gate;
constexpr auto mark = device_work::kind::mark;
constexpr auto other = device_work::kind::other;

TEST_CASE("records go to samples by correlation id, in whatever order they arrive") {
  constexpr std::uint32_t near_wrap = 0xfffffffdU;
  std::vector<device_work> work{{other, near_wrap, 7, 0, 90},  // the flush
                                {gate, near_wrap + 1, 7, 100, 200},
                                {other, near_wrap + 2, 7, 300, 400},
                                {other, 0, 8, 350, 450},  // forked and joined
                                {other, 1, 7, 600, 700},
                                {mark, 2, 7, 710, 720},
                                {other, 3, 7, 730, 990},  // the next flush
                                {gate, 4, 7, 1000, 1100},
                                {mark, 5, 7, 1110, 1120}};
  std::ranges::reverse(work);
  const auto samples = trace_samples(work);
  REQUIRE(samples.size() == 2);
  CHECK(samples[0].span == 400e-9);
  CHECK(samples[0].busy == 250e-9);
  CHECK(samples[0].launches == 3);
  CHECK(!samples[0].strays);
  CHECK(samples[1].launches == 0);
}

TEST_CASE("a sample covers what its stream waits for, with or without a record") {
  const auto traced = [](device_work::kind what, std::uint64_t start, std::uint64_t marked) {
    return trace_samples({{gate, 1, 7, 0, 1000},
                          {what, 2, 7, start, start + 4000},
                          {mark, 3, 7, marked, marked + 500}})[0];
  };
  CHECK(traced(other, 2000, 7000).span == 4e-6);
  CHECK(traced(device_work::kind::bus_copy, 9000, 22'000).span == 4e-6);
  CHECK(traced(device_work::kind::pageable_copy, 2000, 7000).pageable);
  for (const std::uint64_t start : {2000U, 996'000U}) {
    const traced_sample with_callback = traced(other, start, 1'001'000);
    CHECK(with_callback.unrecorded);
    CHECK(with_callback.span == 1e-3);
    CHECK(with_callback.busy == 4e-6);
  }
  CHECK(trace_samples({{gate, 1, 7, 0, 1000}, {mark, 3, 7, 1'001'000, 1'002'000}})[0].span == 1e-3);
}

TEST_CASE("work that another stream runs outside the gate and the mark strays") {
  const auto strays = [](std::uint64_t start, std::uint64_t end) {
    return trace_samples(
               {{gate, 1, 7, 100, 200}, {other, 2, 8, start, end}, {mark, 3, 7, 500, 510}})[0]
        .strays;
  };
  CHECK(strays(150, 300));
  CHECK(strays(300, 900));
  CHECK(!strays(210, 490));
}

}  // namespace tare::cupti
