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
  if (target.holds != axis::kind::flag) return word;
  constexpr std::pair<const char*, const char*> flags[]{
      {"false", "true"}, {"False", "True"}, {"0", "1"}, {"no", "yes"}, {"off", "on"}};
  for (const auto& [no, yes] : flags) {
    if (word == no || word == yes) return word == yes;
  }
  throw input_error(text::in_quotes(word) + " is not true or false");
}

/// People type `pair<int,float>` for `pair<int, float>`, and `>>` for `> >`.
inline std::string without_blanks(std::string word) {
  std::erase_if(word, [](char each) { return each == ' ' || each == '\t'; });
  return word;
}

/// The words that an axis was registered with.
inline std::vector<std::string> known_words(const axis& target) {
  if (target.holds == axis::kind::choice) return target.choices;
  std::vector<std::string> words;
  for (const axis_value& value : target.values) {
    if (const auto* word = std::get_if<std::string>(&value)) words.push_back(*word);
  }
  return words;
}

/// The items between commas. A word that the axis knows is one item, also if it holds commas.
inline std::vector<std::string> split_items(const axis& target, std::string_view list) {
  const std::vector<std::string> pieces = text::split(list, ',');
  const std::vector<std::string> words = known_words(target);
  std::vector<std::string> items;
  for (std::size_t at = 0; at < pieces.size();) {
    std::size_t taken = 0;
    std::string& item = items.emplace_back(pieces[at]);
    for (const std::string& word : words) {
      const std::size_t length = static_cast<std::size_t>(std::ranges::count(word, ',')) + 1;
      const bool as_typed = length == 1 && (word == pieces[at] || target.holds == axis::kind::text);
      if (length > pieces.size() - at || length < taken || (length == taken && !as_typed)) continue;
      std::string typed = pieces[at];
      for (std::size_t next = 1; next < length; ++next) typed += "," + pieces[at + next];
      if (as_typed ? typed != word : without_blanks(typed) != without_blanks(word)) continue;
      item = word;
      taken = length;
    }
    at += std::max<std::size_t>(taken, 1);
  }
  return items;
}

/// Reads a list of values and ranges. A value that does not fit is refused, never read in part.
inline std::vector<axis_value> parse_values(const axis& target, std::string_view list) {
  std::vector<axis_value> read;
  for (const auto& item : split_items(target, list)) {
    if (item.empty()) throw input_error("a value is missing in " + text::in_quotes(list));
    if (!target.holds_numbers()) {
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
  for (const axis_value& value : read) {
    const auto& choices = target.choices;
    if (choices.empty() || std::ranges::find(choices, to_text(value)) != choices.end()) continue;
    throw input_error(text::in_quotes(to_text(value)) + " is not one of " + text::join(choices));
  }
  return read;
}

/// The values that run unless others are asked for.
inline std::vector<axis_value> default_values(const axis& target) {
  return target.default_text.empty() ? target.values : parse_values(target, target.default_text);
}

/// The values of a tuning axis that a search tries.
inline std::vector<axis_value> search_values(const axis& target) {
  return target.search_text.empty() ? target.values : parse_values(target, target.search_text);
}

}  // namespace tare::detail
