#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <vector>

#include <tare/stats/race.hpp>
#include <tare/stats/stopping_rule.hpp>

namespace tare::stats {
namespace {

struct outcome {
  stop_reason reason;
  double elapsed;
  double median;
};

/// Feeds the rule batches of eight from `time_at`, each sample taking `cost` seconds.
outcome sample(const stopping_goal& goal, double cost,
               const std::function<double(double)>& time_at) {
  stopping_rule rule(goal);
  for (double elapsed = 0;;) {
    std::vector<double> batch(8);
    for (double& time : batch) time = time_at(elapsed += cost);
    if (const auto reason = rule.add(batch, elapsed))
      return {*reason, elapsed, median(rule.samples())};
  }
}

constexpr stopping_goal usual{.precision = 0.005, .resolution = 32e-9, .budget = 2};

std::mt19937_64 seeded(unsigned seed) { return std::mt19937_64(seed); }

}  // namespace

TEST_CASE("the interval's ranks are those of the binomial tables") {
  CHECK(interval_rank(5) == 0);
  CHECK(interval_rank(6) == 1);
  CHECK(interval_rank(10) == 2);
  CHECK(interval_rank(20) == 6);
  CHECK(interval_rank(100) == 40);
  CHECK(interval_rank(10'000) == 4902);
}

TEST_CASE("under six samples there is a median and no interval") {
  const estimate five = estimate_median(std::vector{5., 1., 4., 2., 3.});
  CHECK(five.median == 3);
  CHECK(!half_width(five));
  const estimate six = estimate_median(std::vector{5., 1., 4., 2., 3., 60.});
  CHECK(six.median == 3.5);
  CHECK(six.low == 1);
  CHECK(six.high == 60);
}

TEST_CASE("a trimmed mean leaves out both ends") {
  CHECK(midmean(std::vector{4.}).mean == 4);
  CHECK(midmean(std::vector{9., 1., 2.}).mean == 2);
  CHECK(midmean(std::vector{100., 1., 2., 3., 4., 7., -50., 8.}).mean == 4);
}

TEST_CASE("the interval holds the true median 95% of the time, for skewed samples too") {
  auto random = seeded(1);
  std::exponential_distribution<double> skewed;
  for (const std::size_t count : {6U, 17U, 100U}) {
    int held = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<double> samples(count);
      std::ranges::generate(samples, [&] { return skewed(random); });
      const estimate found = estimate_median(samples);
      held += *found.low <= std::log(2.0) && std::log(2.0) <= *found.high ? 1 : 0;
    }
    CHECK(held > 1880);
    CHECK(held < 1970);
  }
}

TEST_CASE("a steady series stops soon, within the precision") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    auto random = seeded(seed);
    std::normal_distribution<double> noise(100e-6, 2e-6);
    const outcome ended = sample(usual, 150e-6, [&](double) { return noise(random); });
    CHECK(ended.reason == stop_reason::precise);
    CHECK(ended.elapsed < 0.5);
    CHECK(ended.median == doctest::Approx(100e-6).scale(0).epsilon(0.008));
  }
}

TEST_CASE("a short kernel stops at the timer's resolution") {
  int taken = 0;
  const outcome ended =
      sample(usual, 50e-6, [&](double) { return ++taken % 2 == 0 ? 640e-9 : 672e-9; });
  CHECK(ended.reason == stop_reason::resolution);
}

TEST_CASE("no interval is narrower than a step of the timer") {
  const estimate found = estimate_median(std::vector(50, 10.24e-6), 1.024e-6);
  CHECK(*found.low < 9.3e-6);
  CHECK(*found.high > 11.2e-6);
}

TEST_CASE("times in two clusters end the sampling, and the interval stays honest") {
  for (const double slow_share : {0.3, 0.45, 0.5}) {
    int held = 0;
    for (unsigned seed = 0; seed < 40; ++seed) {
      auto random = seeded(seed);
      std::bernoulli_distribution is_slow(slow_share);
      std::normal_distribution<double> noise(1, 0.02);
      const auto draw = [&] { return (is_slow(random) ? 5.7e-6 : 4.7e-6) * noise(random); };
      stopping_rule rule(usual);
      double elapsed = 0;
      while (!rule.add(std::vector{draw()}, elapsed += 60e-6)) {
      }
      CHECK(elapsed < 0.05);
      const clusters two = rule.two_clusters().value();
      CHECK(two.fast == doctest::Approx(4.7e-6).scale(0).epsilon(0.015));
      CHECK(two.slow == doctest::Approx(5.7e-6).scale(0).epsilon(0.015));
      std::vector<double> long_run(5001);
      std::ranges::generate(long_run, draw);
      const estimate found = rule.median_estimate();
      held += *found.low <= median(long_run) && median(long_run) <= *found.high ? 1 : 0;
    }
    CHECK(held >= 36);
  }
}

TEST_CASE("one cluster is not taken for two") {
  auto random = seeded(3);
  std::normal_distribution<double> bell(100, 5);
  std::exponential_distribution<double> tail;
  std::vector<double> samples(200);
  std::ranges::generate(samples, [&] { return bell(random); });
  CHECK(!find_clusters(samples, 0));
  std::fill_n(samples.begin(), 8, 1000);  // a few that were held up
  CHECK(!find_clusters(samples, 0));
  std::ranges::generate(samples, [&] { return 100 + tail(random); });
  CHECK(!find_clusters(samples, 0));
}

TEST_CASE("a noisy series ends with its budget") {
  auto random = seeded(2);
  std::uniform_real_distribution<double> noise(1e-3, 3e-3);
  const outcome ended = sample(usual, 5e-3, [&](double) { return noise(random); });
  CHECK(ended.reason == stop_reason::budget);
  CHECK(ended.elapsed < usual.budget + 8 * 5e-3);
}

TEST_CASE("times that fall by 1% every 10 ms are reported at their level, or as not steady") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    auto random = seeded(seed);
    std::normal_distribution<double> noise(1, 0.002);
    const auto falling = [&](double at) {
      return 100e-6 * (1 + std::max(0.0, 0.15 - at)) * noise(random);
    };
    const outcome settled = sample(usual, 150e-6, falling);
    CHECK(settled.reason == stop_reason::precise);
    CHECK(settled.median == doctest::Approx(100e-6).scale(0).epsilon(0.005));
    const stopping_goal hurried{usual.precision, usual.resolution, 0.1};
    CHECK(sample(hurried, 150e-6, falling).reason == stop_reason::not_steady);
  }
}

}  // namespace tare::stats

TEST_CASE(
    "a race among hundreds finds one within 1% of the best, through noise, strays and drift") {
  constexpr std::size_t variants = 300;
  int near_best = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const auto uniform = [&] { return static_cast<double>(random() % 10000) / 10000; };
    std::vector<double> truth;
    for (std::size_t at = 0; at < variants; ++at) truth.push_back(1 + 0.3 * uniform());
    double drift = 1;
    const auto sample = [&](std::size_t at) {
      return truth[at] * drift * (1 + 0.02 * uniform()) * (random() % 50 == 0 ? 1.5 : 1);
    };
    std::vector<std::optional<tare::stats::first_look>> looks;
    for (std::size_t at = 0; at < variants; ++at) {
      const auto three = tare::stats::in_order(std::vector{sample(at), sample(at), sample(at)});
      looks.emplace_back(tare::stats::first_look{three[0], three[1]});
    }
    tare::stats::race race(looks, {.precision = 0.005, .budget = 1});
    std::size_t turns = 0;
    for (; race.next(); ++turns) {
      drift += 1e-4;
      race.add(sample(*race.next()), 0);
    }
    CHECK(turns < variants);
    near_best += truth[race.field().front()] < 1.01 * std::ranges::min(truth) ? 1 : 0;
  }
  CHECK(near_best >= 97);
}
