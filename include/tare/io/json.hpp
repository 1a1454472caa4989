#pragma once

// Plain records to and from JSON. A record lists its fields once, for both directions.

#include <cmath>
#include <concepts>
#include <limits>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <tare/support/concepts.hpp>
#include <tare/support/error.hpp>

namespace tare::io {

using json = nlohmann::ordered_json;

template <object Owner, object Member>
struct field {
  const char* key;
  Member Owner::* member;
};
template <object Owner, object Member>
field(const char*, Member Owner::*) -> field<Owner, Member>;

/// Specialise it with a tuple of `field` to make a record readable and writable.
template <object T>
inline constexpr std::nullptr_t fields = nullptr;

/// Specialise it for a type with a form of its own. The general case leaves it to nlohmann-json.
template <object T>
struct codec {
  static json write(const T& value) { return value; }
  static void read(const json& from, T& value) { from.get_to(value); }
};

template <object T>
json write(const T& value) {
  return codec<T>::write(value);
}

template <object T>
T read(const json& from) {
  T value{};
  codec<T>::read(from, value);
  return value;
}

template <class T>
concept record = object<T> && !std::is_null_pointer_v<std::remove_const_t<decltype(fields<T>)>>;

/// Keys that are missing keep their defaults, and unknown keys are passed over.
template <record T>
struct codec<T> {
  static json write(const T& value) {
    json object = json::object();
    std::apply(
        [&](const auto&... each) { ((object[each.key] = io::write(value.*each.member)), ...); },
        fields<T>);
    return object;
  }

  static void read(const json& from, T& value) {
    if (!from.is_object()) throw input_error(std::string("an object is a ") + from.type_name());
    const auto read_field = [&](const auto& each) {
      using member = std::remove_reference_t<decltype(value.*each.member)>;
      const auto found = from.find(each.key);
      if (found != from.end()) codec<member>::read(*found, value.*each.member);
    };
    std::apply([&](const auto&... each) { (read_field(each), ...); }, fields<T>);
  }
};

/// JSON has no NaN or infinity, so these are null.
template <>
struct codec<double> {
  static json write(double value) { return std::isfinite(value) ? json(value) : json(); }
  static void read(const json& from, double& value) {
    value = from.is_null() ? std::numeric_limits<double>::quiet_NaN() : from.get<double>();
  }
};

template <object T>
struct codec<std::optional<T>> {
  static json write(const std::optional<T>& value) { return value ? io::write(*value) : json(); }
  static void read(const json& from, std::optional<T>& value) {
    value = from.is_null() ? std::nullopt : std::optional(io::read<T>(from));
  }
};

template <object T>
struct codec<std::vector<T>> {
  static json write(const std::vector<T>& values) {
    json::array_t array;
    array.reserve(values.size());
    for (const auto& value : values) array.push_back(io::write(value));
    return array;
  }
  static void read(const json& from, std::vector<T>& values) {
    values.clear();
    for (const auto& item : from.get_ref<const json::array_t&>())
      values.push_back(io::read<T>(item));
  }
};

/// An enumeration whose `name_of` gives its names, from the first enumerator to `Last`.
template <auto Last>
  requires std::is_enum_v<decltype(Last)>
struct codec_by_name {
  using type = decltype(Last);
  static json write(type value) { return name_of(value); }
  static void read(const json& from, type& value) {
    for (int index = 0; index <= static_cast<int>(Last); ++index) {
      value = static_cast<type>(index);
      if (from.get_ref<const std::string&>() == name_of(value)) return;
    }
    throw input_error("the value " + from.dump() + " is not known");
  }
};

/// On one line. Bytes that are not UTF-8 become U+FFFD.
inline std::string dump(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace tare::io
