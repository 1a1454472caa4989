#pragma once

// What the types of an axis are called.

#include <tare/nvbench/api/types.hpp>

#include <cstddef>
#include <string>
#include <type_traits>
#include <typeinfo>

#include <tare/support/type_text.hpp>

namespace tare::front {

/// `T` as its source spells it, without `const`. It may be incomplete.
template <axis_type T>
std::string spelling() {
  const std::string list = detail::spelling_of(typeid(nvbench::type_list<std::remove_cv_t<T>>));
  const std::size_t first = list.find('<') + 1;
  return list.substr(first, list.find_last_not_of(' ', list.size() - 2) + 1 - first);
}

/// The strings of a type that stands for a constant: its number, and its spelling.
template <axis_type Constant>
struct constant_strings {
  static std::string input_string() {
    using held = typename Constant::value_type;
    if constexpr (std::is_enum_v<held>) {
      return std::to_string(static_cast<std::underlying_type_t<held>>(Constant::value));
    } else {
      return std::to_string(Constant::value);
    }
  }
  static std::string description() { return spelling<Constant>(); }
};

}  // namespace tare::front

namespace nvbench {

/// Specialise it to name a type. `input_string` is what `-a` takes and tables show, and `--list`
/// adds the `description`.
template <tare::front::axis_type T>
struct type_strings {
  static std::string input_string() { return tare::front::spelling<T>(); }
  static std::string description() { return {}; }
};

template <tare::front::axis_type T>
struct type_strings<const T> : type_strings<T> {};

template <tare::front::axis_type T, T Value>
struct type_strings<std::integral_constant<T, Value>>
    : tare::front::constant_strings<std::integral_constant<T, Value>> {};

template <tare::front::axis_type T, T Value>
struct type_strings<enum_type<Value, T>> : tare::front::constant_strings<enum_type<Value, T>> {};

}  // namespace nvbench

/// Gives a type its two strings. Use it outside any namespace.
#define NVBENCH_DECLARE_TYPE_STRINGS(type, input, described) \
  template <>                                                \
  struct nvbench::type_strings<type> {                       \
    static std::string input_string() { return input; }      \
    static std::string description() { return described; }   \
  };

/// The same for each `enum_type` of an enumeration, from two functions of the enumerator.
#define NVBENCH_DECLARE_ENUM_TYPE_STRINGS(type, input_of, description_of)    \
  template <type TareValue>                                                  \
  struct nvbench::type_strings<::nvbench::enum_type<TareValue, type>> {      \
    static std::string input_string() { return (input_of)(TareValue); }      \
    static std::string description() { return (description_of)(TareValue); } \
  };

NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int8_t, "I8", "int8_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int16_t, "I16", "int16_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int32_t, "I32", "int32_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int64_t, "I64", "int64_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint8_t, "U8", "uint8_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint16_t, "U16", "uint16_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint32_t, "U32", "uint32_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint64_t, "U64", "uint64_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::float32_t, "F32", "float")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::float64_t, "F64", "double")
