#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <string_view>
#include <type_traits>

namespace tare {

/// Any type that a variable can have.
template <class T>
concept object = std::is_object_v<T>;

template <class T>
concept has_name = requires {
  { T::name } -> std::convertible_to<std::string_view>;
};

/// A container, an array or a span.
template <class R>
concept existing_data = requires(R& range) {
  { std::size(range) } -> std::convertible_to<std::size_t>;
  *std::begin(range);
};

}  // namespace tare
