#pragma once

// The values of an axis, as people type them.

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/registry/axis.hpp>
#include <tare/support/number.hpp>

namespace tare::detail {

inline axis_value parse_word(const axis& target, const std::string& word) {
  if (target.holds == axis::kind::text) return word;
  if (target.holds == axis::kind::choice) {
    if (std::ranges::find(target.choices, word) != target.choices.end()) return word;
    throw input_error(text::in_quotes(word) + " is not one of " + text::join(target.choices));
  }
  for (const auto& [no, yes] :
       {std::pair{"false", "true"}, {"False", "True"}, {"0", "1"}, {"no", "yes"}, {"off", "on"}}) {
    if (word == no || word == yes) return word == yes;
  }
  throw input_error(text::in_quotes(word) + " is not true or false");
}

/// Reads a list of values and ranges. A value that does not fit is refused, never read in part.
inline std::vector<axis_value> parse_values(const axis& target, std::string_view list) {
  std::vector<axis_value> read;
  for (const auto& item : text::split(list, ',')) {
    if (item.empty()) throw input_error("a value is missing in " + text::in_quotes(list));
    if (target.holds != axis::kind::integer && target.holds != axis::kind::real) {
      read.push_back(parse_word(target, item));
      continue;
    }
    // 1,000,000 is a million to some, and to no one the values 1, 0 and 0.
    if (!read.empty() && item.size() == 3 && item[0] == '0' &&
        item.find_first_not_of("0123456789") == std::string::npos) {
      throw input_error("commas separate values; write " + text::in_quotes(list) + " without them");
    }
    for (const number value : parse_range(item)) read.push_back(target.checked(value, item));
    if (read.size() > max_cases) throw input_error("there are more than ten million values");
  }
  return read;
}

/// The values that run unless others are asked for.
inline std::vector<axis_value> default_values(const axis& target) {
  return target.default_text.empty() ? target.values : parse_values(target, target.default_text);
}

}  // namespace tare::detail
