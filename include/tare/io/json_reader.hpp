#pragma once

// Reads a JSON document whose bulk is one long list, without holding that list.

#include <cstddef>
#include <functional>
#include <istream>
#include <string>
#include <utility>
#include <vector>

#include <tare/io/json.hpp>

namespace tare::io {

/// The deepest nesting of arrays and objects that is read. tare's own files have under ten levels.
inline constexpr std::size_t deepest_nesting = 64;

namespace detail {

/// A receiver for nlohmann-json's parser. The library's own builders would break the limits of a
/// results file: they set none on nesting, and take quadratic time over a long object or, if they
/// may drop items, a long array.
struct list_reader {
  std::istream& source;
  std::string list_key;
  std::function<void(const json&)> take;
  /// The items of each array and object that is open, the latter's keys among them. The first
  /// holds the document.
  std::vector<json::array_t> open{json::array_t()};
  bool in_list = false;

  bool null() { return add({}); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(json::number_integer_t value) { return add(value); }
  bool number_unsigned(json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*written*/) { return add(value); }
  bool string(std::string& value) { return add(value); }
  bool binary(json::binary_t& /*never_in_text*/) { return add({}); }
  bool key(std::string& name) { return add(name); }
  bool end_array() { return add(close()); }

  bool start_object(std::size_t /*size*/, bool is_array = false) {
    if (open.size() > deepest_nesting) {
      throw input_error("it nests more than " + std::to_string(deepest_nesting) + " levels deep");
    }
    if (open.size() == 2) in_list = is_array && !open[1].empty() && open[1].back() == list_key;
    open.emplace_back();
    return true;
  }
  bool start_array(std::size_t size) { return start_object(size, true); }

  bool end_object() {
    json::array_t items = close();
    json::object_t members;
    members.reserve(items.size() / 2);
    for (std::size_t at = 0; at < items.size(); at += 2) {
      members.emplace_back(std::move(items[at].get_ref<std::string&>()), std::move(items[at + 1]));
    }
    return add(std::move(members));
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const json::exception& /*why*/) {
    if (source.eof()) throw input_error(byte <= 1 ? "it is empty" : "it is cut short");
    throw input_error("it is not valid JSON at byte " + std::to_string(byte));
  }

  json::array_t close() {
    json::array_t items = std::move(open.back());
    open.pop_back();
    return items;
  }

  bool add(json value) {
    if (in_list && open.size() == 3) {
      take(value);
    } else {
      open.back().push_back(std::move(value));
    }
    return true;
  }
};

}  // namespace detail

/// Gives `take` each item of the document's array `list_key` as it is read, and returns the
/// document with that array empty. Throws `input_error`, with a clause such as "it is cut short".
inline json read_with_list(std::istream& source, std::string list_key,
                           std::function<void(const json&)> take) {
  detail::list_reader reader{source, std::move(list_key), std::move(take)};
  json::sax_parse(source, &reader);
  return std::move(reader.open.front().front());
}

}  // namespace tare::io
