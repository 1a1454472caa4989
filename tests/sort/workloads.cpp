// The references and checks of bitonic_sort and fill_random.

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <set>
#include <utility>
#include <vector>

#include "support/host_case.hpp"

using doctest::Contains;
using tare::test::host_case;

namespace {

doctest::String objection_to(host_case& subject) { return subject.objection().c_str(); }

}  // namespace

TEST_CASE("the reference puts reals in totalOrder") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector ordered{-nan, -infinity, -2.0F, -0.0F, 0.0F, 1e-40F, infinity, nan};
  const std::vector<std::uint32_t> places{4, 7, 1, 3, 6, 0, 5, 2};
  for (const bool descending : {false, true}) {
    host_case sort("bitonic_sort", {"rows=1", "row_size=8", "pairs=true",
                                    descending ? "order=descending" : "order=ascending"});
    const auto keys = sort.buffer<float>(0);
    for (std::size_t at = 0; at < 8; ++at) keys[at] = ordered[places[at]];
    sort.run_reference();
    for (std::size_t at = 0; at < 8; ++at) {
      const std::size_t place = descending ? 7 - at : at;
      CHECK(std::bit_cast<std::uint32_t>(keys[at]) == std::bit_cast<std::uint32_t>(ordered[place]));
      CHECK(places[sort.buffer<std::uint32_t>(1)[at]] == place);
    }
  }
}

TEST_CASE("the check accepts the reference, and refuses a sort that does nothing") {
  for (const char* type : {"float", "int", "uint32", "double", "int64", "uint64"}) {
    for (const char* pairs : {"pairs=false", "pairs=true"}) {
      host_case sort("bitonic_sort", {std::string("type=") + type, pairs, "rows=3", "row_size=101",
                                      "input=special", "order=descending"});
      CHECK(objection_to(sort) == Contains("wrong answer in keys"));
      sort.run_reference();
      CHECK(sort.objection() == "");
      CHECK(sort.blind_spot() == "");
    }
  }
}

TEST_CASE("a sort of sorted rows is not verified") {
  host_case sort("bitonic_sort", {"rows=2", "row_size=100", "input=sorted"});
  CHECK(sort.objection() == "");
  CHECK(sort.blind_spot() == "verify passes outputs that were not touched");
}

TEST_CASE("rows that are in order but hold other keys or values are refused") {
  host_case sort("bitonic_sort", {"type=int", "rows=2", "row_size=50", "pairs=true", "input=few"});
  sort.run_reference();
  const auto keys = sort.buffer<std::int32_t>(0);
  const auto values = sort.buffer<std::uint32_t>(1);
  REQUIRE(keys[0] == keys[1]);

  SUBCASE("a changed key") {
    keys[99] = std::numeric_limits<std::int32_t>::max();
    CHECK(objection_to(sort) == Contains("keys at index 99"));
    CHECK(objection_to(sort) == Contains("actual 2147483647"));
  }
  SUBCASE("rows that changed places") {
    std::ranges::swap_ranges(keys.first(50), keys.last(50));
    std::ranges::swap_ranges(values.first(50), values.last(50));
    CHECK(objection_to(sort) == Contains("wrong answer"));
  }
  SUBCASE("values that left their keys") {
    std::swap(values[0], values[49]);
    CHECK(objection_to(sort) == Contains("wrong answer in values"));
  }
  SUBCASE("a value that replaced another of an equal key") {
    values[0] = values[1];
    CHECK(objection_to(sort) == Contains("wrong answer in values"));
  }
  SUBCASE("but equal keys may hold their values in any order") {
    std::swap(values[0], values[1]);
    CHECK(sort.objection() == "");
  }
}

TEST_CASE("disorder is seen where two threads of the check meet") {
  host_case sort("bitonic_sort", {"type=int", "rows=1", "row_size=2^17", "input=sorted"});
  CHECK(sort.objection() == "");
  std::swap(sort.buffer<std::int32_t>(0)[65535], sort.buffer<std::int32_t>(0)[65536]);
  CHECK(objection_to(sort) == Contains("index 65535: expected 65535, actual 65536"));
}

TEST_CASE("each input is what its name says") {
  const auto keys_of = [](const char* input) {
    const host_case sort("bitonic_sort", {"rows=1", "row_size=500", "order=descending", input});
    return std::vector(sort.buffer<float>(0).begin(), sort.buffer<float>(0).end());
  };
  const auto distinct = [](const std::vector<float>& keys) {
    return std::set(keys.begin(), keys.end()).size();
  };
  CHECK(std::ranges::is_sorted(keys_of("input=sorted"), std::greater{}));
  CHECK(std::ranges::is_sorted(keys_of("input=reversed")));
  CHECK(distinct(keys_of("input=reversed")) == 500);
  CHECK(distinct(keys_of("input=uniform")) == 500);
  CHECK(distinct(keys_of("input=few")) == 8);
  CHECK(std::ranges::any_of(keys_of("input=special"), [](float key) { return std::isnan(key); }));
}

TEST_CASE("fill_random gives SplitMix64's sequence, and its check is exact") {
  host_case words("fill_random", {"type=uint64", "n=3"});
  CHECK(objection_to(words) == Contains("index 0"));
  words.run_reference();
  CHECK(words.buffer<std::uint64_t>(0)[0] == 0xe220a8397b1dcdafU);
  CHECK(words.buffer<std::uint64_t>(0)[1] == 0x6e789e6aa1b965f4U);

  host_case reals("fill_random", {"n=100", "seed=5"});
  reals.run_reference();
  CHECK(reals.objection() == "");
  reals.buffer<float>(0)[99] = std::nextafter(reals.buffer<float>(0)[99], 2.0F);
  CHECK(objection_to(reals) == Contains("index 99"));
}
