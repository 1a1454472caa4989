#include <doctest/doctest.h>

#include <cstddef>
#include <cstdint>
#include <set>

#include <tare/workloads/transfer/shuffle.hpp>

using tare::workloads::detail::shuffled_place;

namespace {

std::size_t source(std::size_t index, std::size_t window, std::size_t n) {
  return tare::workloads::detail::window_shuffle(index, window, n)(index);
}

}  // namespace

TEST_CASE("the shuffle is a bijection of each window") {
  constexpr std::size_t n = 5000;
  for (const std::size_t window : {1U, 2U, 3U, 7U, 256U, 1000U, 4096U, 4097U, 4999U, 1000000U}) {
    CAPTURE(window);
    std::set<std::size_t> seen;
    for (std::size_t index = 0; index < n; ++index) {
      const std::size_t from = source(index, window, n);
      if (from < n && from / window == index / window) seen.insert(from);
    }
    CHECK(seen.size() == n);
  }
}

TEST_CASE("the shuffle scatters a warp's reads, differently in each window") {
  std::size_t window = 0;
  SUBCASE("a power of two") { window = 4096; }
  SUBCASE("just above one") { window = 4097; }
  SUBCASE("just below one") { window = 4095; }
  std::set<std::pair<std::size_t, std::size_t>> warp_and_line;
  std::size_t alike = 0;
  for (std::size_t index = 0; index < window; ++index) {
    const std::size_t from = source(index, window, 2 * window);
    warp_and_line.emplace(index / 32, from / 32);
    if (from + window == source(index + window, window, 2 * window)) ++alike;
  }
  CHECK(warp_and_line.size() > 27 * window / 32);  // at random, 32 reads touch 28.4 of 128 lines
  CHECK(alike < 10);
}

TEST_CASE("the shuffle is the same in 32 and in 64 bits") {
  for (const std::uint32_t length : {33U, 4096U, (1U << 30U) - 1}) {
    for (const std::uint32_t place : {0U, 1U, length / 2, length - 1}) {
      CHECK(shuffled_place(place, length, 77) == shuffled_place<std::uint64_t>(place, length, 77));
    }
  }
}

TEST_CASE("the shuffle reaches all parts of a window of more than 2^32 elements") {
  constexpr std::size_t n = (std::size_t{1} << 33U) + 5;
  std::set<std::size_t> eighths;
  for (std::size_t index = n - 200; index < n; ++index) eighths.insert(source(index, n, n) * 8 / n);
  CHECK(eighths == std::set<std::size_t>{0, 1, 2, 3, 4, 5, 6, 7});
}
