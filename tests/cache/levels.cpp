#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <tare/workloads/cache/levels.hpp>

#include "recorded.hpp"

namespace {

using doctest::Approx;
using tare::stats::curve;
using tare::stats::find_plateaus;

constexpr double kib = 1024;
constexpr double mib = 1024 * kib;

/// Four points a doubling: 30 up to 64 KiB, 200 from 128 KiB to 4 MiB, and 500 from 8 MiB.
curve invented() {
  curve points;
  for (int quarter = 0; quarter <= 52; ++quarter) {
    const auto ramp = [&](int first) { return std::clamp((quarter - first) / 4.0, 0.0, 1.0); };
    points.push_back({4 * kib * std::exp2(quarter / 4.0), 30 + 170 * ramp(16) + 300 * ramp(40)});
  }
  return points;
}

tare::results recorded() {
  tare::results run{{.devices = {{.name = "H200",
                                  .uuid = "id",
                                  .memory_bytes = std::size_t{140} << 30U,
                                  .l2_bytes = 60 << 20,
                                  .shared_bytes_per_multiprocessor = 228 << 10}}}};
  std::istringstream file(recorded_on_h200);
  std::string workload;
  for (double bytes = 0, first = 0, second = 0; file >> workload >> bytes >> first >> second;) {
    auto& result = run.cases.emplace_back(
        tare::case_result{.workload = workload, .values = {{"footprint", bytes}}, .device = "id"});
    if (workload == "latency") {
      result.values.insert(result.values.end(), {{"cycles", first}, {"nanoseconds", second}});
    } else {
      result.work.bytes = static_cast<std::size_t>(first);
      result.kernel.emplace().median = second;
    }
  }
  return run;
}

std::vector<tare::workloads::caches::memory_level> levels_of(const tare::results& run) {
  return tare::workloads::caches::memory_levels(
      tare::workloads::caches::cache_curves_of(run).at(0));
}

}  // namespace

TEST_CASE("a clean curve gives its steps exactly, in whatever order its points come") {
  curve points = invented();
  std::ranges::reverse(points);
  const auto found = find_plateaus(points);
  REQUIRE(found.size() == 3);
  CHECK(found[0].last == 64 * kib);
  CHECK(found[1].first == 128 * kib);
  CHECK(found[1].last == 4 * mib);
  CHECK(found[1].level == 200);
  CHECK(found[2].first == 8 * mib);
}

TEST_CASE("noise and stray points move no edge by more than two points") {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    curve points = invented();
    for (auto& point : points) point.y *= 0.94 + static_cast<double>(random() % 121) / 1000;
    points[2 + random() % 12].y *= 3;
    points[23 + random() % 15].y /= 2;
    const auto found = find_plateaus(points);
    REQUIRE(found.size() == 3);
    CHECK(std::abs(std::log2(found[0].last / (64 * kib))) <= 0.51);
    CHECK(std::abs(std::log2(found[1].last / (4 * mib))) <= 0.51);
    CHECK(std::abs(std::log2(found[2].first / (8 * mib))) <= 0.51);
    CHECK(found[1].level == Approx(200).epsilon(0.05));
  }
}

TEST_CASE("a slope, too few points and nonsense have no plateau") {
  curve slope;
  for (int at = 0; at < 70; ++at) slope.push_back({std::pow(1.2, at), std::pow(1.1, at)});
  CHECK(find_plateaus(slope).empty());
  CHECK(find_plateaus({}).empty());
  CHECK(find_plateaus({{1, 5}, {100, 5}}).empty());
  CHECK(find_plateaus({{1, NAN}, {2, INFINITY}, {4, 0}, {8, -1}, {NAN, 1}}).empty());
}

TEST_CASE("an H200's recorded sweeps show its three levels") {
  const auto levels = levels_of(recorded());
  REQUIRE(levels.size() == 3);
  CHECK(levels[0].capacity->low >= 192 * kib);
  CHECK(levels[0].capacity->high <= 384 * kib);
  CHECK(*levels[0].cycles == Approx(33).epsilon(0.02));
  // From what one half holds to the stated size.
  CHECK(levels[1].capacity->low == Approx(30 * mib).epsilon(0.15));
  CHECK(levels[1].capacity->high == Approx(60 * mib).epsilon(0.15));
  CHECK(*levels[1].bytes_per_second == Approx(9.4e12).epsilon(0.03));
  CHECK(*levels[2].bytes_per_second == Approx(4.69e12).epsilon(0.02));
  CHECK(*levels[2].seconds * 1e9 == Approx(347).epsilon(0.03));
  CHECK(!levels[2].capacity);
}

TEST_CASE("part of the study claims only what it saw") {
  tare::results run = recorded();
  std::erase_if(run.cases, [](const tare::case_result& result) {
    return result.workload == "latency" || *result.values[0].value < mib;
  });
  const auto levels = levels_of(run);
  REQUIRE(levels.size() == 2);
  CHECK(levels[0].name == "L2");
  CHECK(levels[0].capacity->low < 60 * mib);
  CHECK(!levels[0].cycles);
  CHECK(tare::workloads::caches::cache_curves_of({}).empty());
}
