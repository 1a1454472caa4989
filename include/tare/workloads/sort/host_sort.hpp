#pragma once

// Sorting rows on the CPU, and checking rows that were sorted elsewhere.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <tare/cuda/random.hpp>
#include <tare/measure/workload.hpp>
#include <tare/support/parallel.hpp>
#include <tare/workloads/sort/keys.hpp>

namespace tare::workloads {

/// Rows of `Key`, with a 32-bit value for each key or with an empty span of values.
template <sort_key Key>
class host_sort {
 public:
  host_sort(std::size_t row_size, sort_order order)
      : row_size_(row_size), code_(tare::detail::sort::ranking<Key>(order)) {}

  void sort(span<Key> keys, span<std::uint32_t> values) const {
    for_each_row(keys.size(), [&](std::size_t start) {
      if (values.empty()) {
        std::sort(keys.data() + start, keys.data() + start + row_size_,
                  [&](Key a, Key b) { return rank(a) < rank(b); });
        return;
      }
      for (const auto& [ranked, value] : sorted_row(keys, values, start)) {
        keys[start] = key_of(ranked);
        values[start++] = value;
      }
    });
  }

  /// Fails the case unless each row is in order and holds the pairs that it held before. One sweep
  /// compares neighbours and a hash of the pairs; rows are sorted only to name a wrong element.
  void verify(changed<Key> keys, changed<std::uint32_t> values) const {
    std::atomic<bool> disordered = false;
    std::atomic<std::uint64_t> hash_change = 0;
    parallel_for(keys.after.size(), keys_per_thread, [&](std::size_t first, std::size_t last) {
      std::uint64_t change = 0;
      bool falls = false;
      for (std::size_t row = first / row_size_, at = first; at < last; ++row) {
        const std::size_t start = row * row_size_;
        for (; at < std::min(last, start + row_size_); ++at) {
          falls = falls || (at > start && rank(keys.after[at]) < rank(keys.after[at - 1]));
          change += hash(row, entry_at(keys.after, values.after, at)) -
                    hash(row, entry_at(keys.before, values.before, at));
        }
      }
      hash_change += change;
      if (falls) disordered = true;
    });
    if (!disordered && hash_change == 0) return;
    for_each_row(keys.after.size(), [&](std::size_t start) { compare_row(keys, values, start); });
  }

 private:
  using word = tare::detail::sort::word_of<Key>;
  using key_rank = std::make_signed_t<word>;
  using entry = std::pair<key_rank, std::uint32_t>;
  static constexpr std::size_t keys_per_thread = 1 << 16;

  [[nodiscard]] key_rank rank(Key key) const {
    return static_cast<key_rank>(code_(std::bit_cast<word>(key)));
  }
  [[nodiscard]] Key key_of(key_rank ranked) const {
    return std::bit_cast<Key>(code_.inverse()(static_cast<word>(ranked)));
  }
  [[nodiscard]] entry entry_at(span<const Key> keys, span<const std::uint32_t> values,
                               std::size_t at) const {
    return {rank(keys[at]), values.empty() ? 0 : values[at]};
  }
  static std::uint64_t hash(std::size_t row, entry pair) {
    return random_bits(random_bits(row, static_cast<word>(pair.first)), pair.second);
  }

  template <std::invocable<std::size_t> Visit>
  void for_each_row(std::size_t keys, const Visit& visit) const {
    parallel_for(keys / row_size_, keys_per_thread / row_size_,
                 [&](std::size_t first, std::size_t last) {
                   for (std::size_t row = first; row < last; ++row) visit(row * row_size_);
                 });
  }

  [[nodiscard]] std::vector<entry> sorted_row(span<const Key> keys,
                                              span<const std::uint32_t> values,
                                              std::size_t start) const {
    std::vector<entry> row(row_size_);
    for (std::size_t at = 0; at < row_size_; ++at) row[at] = entry_at(keys, values, start + at);
    std::sort(row.begin(), row.end());
    return row;
  }

  void compare_row(changed<Key> keys, changed<std::uint32_t> values, std::size_t start) const {
    const auto expected = sorted_row(keys.before, values.before, start);
    for (std::size_t at = 0; at < row_size_; ++at) {
      const Key actual = keys.after[start + at];
      if (rank(actual) == expected[at].first) continue;
      fail_at("keys", start + at, key_of(expected[at].first), actual);
    }
    const auto actual = sorted_row(keys.after, values.after, start);
    for (std::size_t at = 0; at < row_size_; ++at) {
      if (actual[at] == expected[at]) continue;
      fail_at("values (ascending among equal keys)", start + at, expected[at].second,
              actual[at].second);
    }
  }

  std::size_t row_size_;
  tare::detail::sort::recoding<word> code_;
};

}  // namespace tare::workloads
