#pragma once

// Awkward rows, and what a sort must make of them. The order is the standard library's, and owes
// nothing to the sort's own ranking.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <limits>
#include <random>
#include <vector>

#include <tare/workloads/sort/keys.hpp>

namespace tare::test {

struct trial_shape {
  std::size_t rows;
  std::size_t row_size;
  sort_order order = sort_order::ascending;
  std::size_t margin = 4;  ///< elements on each side that must not change; it sets the alignment

  [[nodiscard]] std::size_t count() const { return rows * row_size; }
};

template <sort_key Key, std::unsigned_integral Value>
class trial {
 public:
  explicit trial(const trial_shape& asked) : shape(asked) {
    using limits = std::numeric_limits<Key>;
    const std::array edges{std::bit_cast<word>(limits::max()),
                           std::bit_cast<word>(limits::lowest()),
                           std::bit_cast<word>(limits::infinity()),
                           std::bit_cast<word>(limits::quiet_NaN()),
                           word{0},
                           word{1},
                           ~word{0}};
    std::mt19937_64 random(shape.count());
    for (std::size_t at = 0; at < shape.count() + 2 * shape.margin; ++at) {
      const auto any = static_cast<word>(random());
      const std::size_t pick = random() % (4 * edges.size());
      const word sign = any & ~(~word{0} >> 1U);
      keys.push_back(std::bit_cast<Key>(pick < edges.size() ? edges[pick] ^ sign : any));
      values.push_back(static_cast<Value>(at * repeated));
    }
    before_ = keys;
  }

  /// Each value is the key's first index, so a value that names an equal key of the same row, and
  /// occurs once, has followed it.
  void check(bool with_values) const {
    INFO(shape.rows, " rows of ", shape.row_size, ", margin ", shape.margin);
    std::vector<Key> expected = before_;
    for (std::size_t row = 0; row < shape.rows; ++row) {
      Key* const start = &expected[shape.margin + row * shape.row_size];
      std::sort(start, start + shape.row_size,
                [](Key a, Key b) { return std::strong_order(a, b) < 0; });
      if (shape.order == sort_order::descending) std::reverse(start, start + shape.row_size);
    }
    const auto bits = [](Key key) { return std::bit_cast<word>(key); };
    CHECK(std::ranges::equal(keys, expected, {}, bits, bits));
    if (!with_values) return;

    const auto row_of = [&](std::size_t at) { return (at - shape.margin) / shape.row_size; };
    std::vector<bool> seen(keys.size());
    for (std::size_t at = 0; at < keys.size(); ++at) {
      const std::size_t from = values[at] / repeated;
      const bool followed = values[at] % repeated == 0 && from < keys.size() && !seen[from] &&
                            row_of(from) == row_of(at) && bits(before_[from]) == bits(keys[at]);
      if (followed) seen[from] = true;
    }
    CHECK(std::ranges::count(seen, false) == 0);
  }

  trial_shape shape;
  std::vector<Key> keys;
  std::vector<Value> values;

 private:
  using word = detail::sort::word_of<Key>;
  /// Puts an index in both halves of a wide value.
  static constexpr std::size_t repeated = sizeof(Value) == 8 ? 0x100000001 : 1;

  std::vector<Key> before_;
};

}  // namespace tare::test
