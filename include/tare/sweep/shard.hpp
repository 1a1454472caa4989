#pragma once

#include <charconv>
#include <cstddef>
#include <string>
#include <system_error>

#include <tare/result/results.hpp>
#include <tare/support/error.hpp>
#include <tare/support/text.hpp>

namespace tare::detail {

/// Reads `I/N`.
inline shard_choice parse_shard(const std::string& typed) {
  const auto read = [](const std::string& digits, std::size_t& value) {
    const char* const last = digits.data() + digits.size();
    const auto end = std::from_chars(digits.data(), last, value);
    return end.ec == std::errc{} && end.ptr == last;
  };
  shard_choice shard;
  const auto parts = text::split(typed, '/');
  if (parts.size() != 2 || !read(parts[0], shard.index) || !read(parts[1], shard.count) ||
      shard.index >= shard.count) {
    throw input_error(text::in_quotes(typed) + " is not I/N with I from 0 to N-1, such as 0/4");
  }
  return shard;
}

/// Comparisons are dealt out like cards, each round starting one shard further on. Without that
/// shift, a sweep over N sizes would give one shard all the largest.
inline bool holds(const shard_choice& shard, std::size_t comparison) {
  return (comparison + comparison / shard.count) % shard.count == shard.index;
}

}  // namespace tare::detail
