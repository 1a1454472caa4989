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

/// A receiver for nlohmann-json's parser. The library's own builders keep the whole list or, given
/// a callback, take quadratic time over long arrays and objects.
class list_reader {
 public:
  list_reader(std::istream& source, std::string list_key, std::function<void(const json&)> take)
      : source_(source), list_key_(std::move(list_key)), take_(std::move(take)) {}

  json read() && {
    json::sax_parse(source_, this);
    return std::move(document_);
  }

  bool null() { return add({}); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(json::number_integer_t value) { return add(value); }
  bool number_unsigned(json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*written*/) { return add(value); }
  bool string(std::string& value) { return add(value); }
  bool binary(json::binary_t& /*never_in_text*/) { return add({}); }
  bool start_object(std::size_t /*size*/) { return open(); }

  bool start_array(std::size_t /*size*/) {
    if (starts_.size() == 1) in_list_ = !keys_.empty() && keys_.back() == list_key_;
    return open();
  }

  bool key(std::string& name) {
    keys_.push_back(name);
    return true;
  }

  bool end_array() {
    if (starts_.size() == 2) in_list_ = false;
    json array = json::array();
    auto& items = array.get_ref<json::array_t&>();
    items.reserve(values_.size() - starts_.back());
    for (std::size_t at = starts_.back(); at < values_.size(); ++at) {
      items.push_back(std::move(values_[at]));
    }
    return close(std::move(array));
  }

  bool end_object() {
    json object = json::object();
    auto& members = object.get_ref<json::object_t&>();
    const std::size_t count = values_.size() - starts_.back();
    const std::size_t first_key = keys_.size() - count;
    members.reserve(count);
    for (std::size_t at = 0; at < count; ++at) {
      members.emplace_back(std::move(keys_[first_key + at]),
                           std::move(values_[starts_.back() + at]));
    }
    keys_.resize(first_key);
    return close(std::move(object));
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const json::exception& /*why*/) {
    if (source_.eof()) throw input_error(byte <= 1 ? "it is empty" : "it is cut short");
    throw input_error("it is not valid JSON at byte " + std::to_string(byte));
  }

 private:
  bool open() {
    if (starts_.size() == deepest_nesting) {
      throw input_error("it nests more than " + std::to_string(deepest_nesting) + " levels deep");
    }
    starts_.push_back(values_.size());
    return true;
  }

  bool close(json whole) {
    values_.resize(starts_.back());
    starts_.pop_back();
    return add(std::move(whole));
  }

  bool add(json value) {
    if (in_list_ && starts_.size() == 2) {
      take_(value);
    } else if (starts_.empty()) {
      document_ = std::move(value);
    } else {
      values_.push_back(std::move(value));
    }
    return true;
  }

  std::istream& source_;
  std::string list_key_;
  std::function<void(const json&)> take_;
  json document_;
  bool in_list_ = false;
  // What the arrays and objects that are still open hold so far, and where each one's values start.
  std::vector<std::string> keys_;
  std::vector<json> values_;
  std::vector<std::size_t> starts_;
};

}  // namespace detail

/// Gives `take` each item of the document's array `list_key` as it is read, and returns the
/// document with that array empty. Throws `input_error`, with a clause such as "it is cut short".
inline json read_with_list(std::istream& source, std::string list_key,
                           std::function<void(const json&)> take) {
  return detail::list_reader(source, std::move(list_key), std::move(take)).read();
}

}  // namespace tare::io
