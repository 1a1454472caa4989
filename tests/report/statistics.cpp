#include <doctest/doctest.h>

#include <cmath>
#include <cstddef>
#include <numeric>
#include <random>
#include <vector>

#include <tare/stats/histogram.hpp>
#include <tare/stats/pairing.hpp>

namespace tare::stats {
namespace {

TEST_CASE("a verdict needs both the size of a change and its interval") {
  CHECK(judge({1.03, 1.01, 1.05}, 0.02) == verdict::slower);
  CHECK(judge({0.97, 0.95, 0.99}, 0.02) == verdict::faster);
  CHECK(judge({1.01, 1.005, 1.015}, 0.02) == verdict::same);
  CHECK(judge({1.03, 0.99, 1.07}, 0.02) == verdict::cannot_tell);
  CHECK(judge({1.015, 1.005, 1.025}, 0.02) == verdict::cannot_tell);
  CHECK(judge({1, 0.9, 1.1}, 0.02) == verdict::cannot_tell);
  CHECK(judge({2, {}, {}}, 0.02) == verdict::cannot_tell);
}

TEST_CASE("the smallest visible change is where the verdict turns") {
  for (const double seconds : {0.0, 0.02, 3.0}) {
    const auto slowed_by = [&](double share) {
      return noisy_ratio({1, 0.03, seconds}, {1 + share, 0.03, seconds}, 2);
    };
    const double smallest = *slowed_by(0).smallest_visible_change(0.02);
    CHECK(judge(slowed_by(smallest * 1.01).interval(), 0.02) == verdict::slower);
    CHECK(judge(slowed_by(smallest * 0.99).interval(), 0.02) == verdict::cannot_tell);
  }
}

TEST_CASE("noise in seconds is a floor on the difference, however short the time") {
  for (const double time : {0.1, 1.0, 100.0}) {
    const noisy_ratio same({time, 0, 3}, {time, 0, 4}, 2);
    CHECK(*same.smallest_visible_change(0.02) * time == doctest::Approx(10));
    CHECK(*same.interval().low >= 0);
  }
}

TEST_CASE("intervals reach as far as the normal tables say") {
  CHECK(reach_for(1) == doctest::Approx(1.959964));
  CHECK(reach_for(5) == doctest::Approx(2.575829));
  CHECK(reach_for(50) == doctest::Approx(3.290527));
}

TEST_CASE("a time of zero has no interval") {
  CHECK_FALSE(noisy_ratio({0, 0.01}, {1, 0.01}, 2).interval().low);
  CHECK_FALSE(noisy_ratio({1, 0.01}, {0, 0.01}, 2).interval().low);
}

TEST_CASE("each variant takes each place, and follows each other, equally often") {
  for (std::size_t count = 2; count <= 9; ++count) {
    std::vector<std::size_t> places(count * count);
    std::vector<std::size_t> follows(count * count);
    const std::size_t rounds = balanced_rounds(count);
    for (std::size_t turn = 0; turn < rounds * count; ++turn) {
      const std::size_t place = turn % count;
      const std::size_t now = variant_at(count, turn / count, place);
      ++places[now * count + place];
      if (place > 0) ++follows[now * count + variant_at(count, turn / count, place - 1)];
    }
    for (std::size_t at = 0; at < count * count; ++at) {
      CHECK(places[at] == rounds / count);
      CHECK(follows[at] == (at / count == at % count ? 0 : rounds / count));
    }
  }
}

/// Two variants of about 3 µs, read in steps of 1%, with 2% of jitter, a clock that swings by 10%,
/// a cost for going first, and one sample in a hundred held up.
estimate invented_comparison(double ratio, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution jitter(1.0, 0.02);
  pairing pairs(2, {.precision = 0.005, .budget = 500});
  std::size_t round = 0;
  for (double elapsed = 1;; ++elapsed) {
    std::vector<std::vector<double>> block(2);
    for (std::size_t turn = 0; turn < 64; round += turn++ % 2) {
      const std::size_t which = variant_at(2, round, turn % 2);
      const double time = 3.2e-6 * (which == 1 ? ratio : 1) * jitter(random) *
                          (1 + 0.1 * std::sin(static_cast<double>(round) / 50)) *
                          (turn % 2 == 0 ? 1.03 : 1) * (random() % 100 == 0 ? 10 : 1);
      block[which].push_back(std::round(time / 32e-9) * 32e-9);
    }
    if (pairs.add(block, true, elapsed)) return *pairs.ratio(1);
  }
}

TEST_CASE("pairing resolves 1% under far larger drift, and finds nothing in a tie") {
  int found = 0;
  int false_alarms = 0;
  int covered = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const estimate slowed = invented_comparison(1.01, seed);
    found += judge(slowed, 0.005) == verdict::slower ? 1 : 0;
    covered += *slowed.low <= 1.01 && 1.01 <= *slowed.high ? 1 : 0;
    false_alarms += judge(invented_comparison(1, seed), 0.005) != verdict::same ? 1 : 0;
  }
  CHECK(found >= 99);
  CHECK(covered >= 90);
  CHECK(false_alarms <= 1);
}

TEST_CASE("a histogram counts every sample, in bins of whole timer steps") {
  std::vector<double> samples{1000};
  for (int at = 0; at < 400; ++at) samples.push_back(10 + 0.5 * (at % 40));
  const histogram found = histogram_of(samples, 0.5, 26);
  CHECK(found.counts.size() == 20);
  CHECK(found.high == doctest::Approx(29.75));
  CHECK(found.counts[7] == 20);
  CHECK(std::accumulate(found.counts.begin(), found.counts.end(), std::size_t{0}) == 401);
  CHECK(histogram_of({3, 3}, 0, 26).counts == std::vector<std::size_t>{2});
}

}  // namespace
}  // namespace tare::stats
