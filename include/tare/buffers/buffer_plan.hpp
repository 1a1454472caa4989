#pragma once

// A declared buffer with its type erased.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>

#include <tare/buffers/buffer.hpp>
#include <tare/buffers/element_check.hpp>
#include <tare/buffers/poison.hpp>

namespace tare::detail {

struct buffer_plan {
  tare::role role = role::in;
  std::string name;
  std::size_t bytes = 0;
  std::size_t element_bytes = 1;
  std::size_t lane_bytes = 1;
  real_format format = real_format::none;
  poison_cycle poison{};  ///< what an `out` or a `scratch` buffer starts as
  poison_cycle guard{};   ///< what lies round the buffer
  std::optional<tolerance> allowed{};
  bool non_finite = false;
  std::function<void(std::byte*)> generate{};

  // The functions of `element_check`, for an output.
  decltype(&element_check<int>::limit_for) limit_for = nullptr;
  decltype(&element_check<int>::compare) compare = nullptr;
  decltype(&element_check<int>::allowed_at) allowed_at = nullptr;
  decltype(&element_check<int>::describe) describe = nullptr;

  [[nodiscard]] bool is_input() const { return role == role::in || role == role::inout; }
  [[nodiscard]] bool is_output() const { return role == role::out || role == role::inout; }
  /// Whether the memory policy decides where the buffer lives.
  [[nodiscard]] bool is_placed() const { return role != role::scratch && bytes > 0; }

  /// The reference's answer with its tolerance. `before` is null unless the buffer is `inout`.
  [[nodiscard]] expected_buffer expect(const std::byte* expected, const std::byte* before) const {
    expected_buffer answer{bytes / lane_bytes, expected, before};
    answer.limit = limit_for(answer, allowed);
    answer.limit.non_finite = non_finite;
    return answer;
  }

  /// Throws unless `actual` passes. Returns its worst error, as a share of the tolerance.
  double require_match(const expected_buffer& answer, const std::byte* actual) const {
    const deviation found = compare(answer, actual, false);
    if (found.wrong == 0) return found.worst;
    const std::size_t first = found.first_wrong;
    std::string reason = describe(name, first * lane_bytes / element_bytes, answer, actual, first) +
                         "; " + std::to_string(found.wrong) + " of " +
                         text::counted(answer.count, "element", "elements") + " wrong";
    const double tolerated = allowed_at(answer, found.worst_at);
    if (std::isfinite(found.worst)) {
      reason += ", the worst by " + excess_text(found.worst, tolerated);
    } else if (tolerated == 0) {
      reason += ", with a tolerance of 0";
    }
    if (looks_poisoned(answer, actual, first)) {
      fail(reason +
           ". It looks like poison: the element was not written, or comes from memory "
           "that was not, or from outside a buffer");
    }
    fail(reason +
         ". If rounding explains it, widen the tolerance with .within({absolute, "
         "relative}) on the buffer");
  }

 private:
  [[nodiscard]] bool looks_poisoned(const expected_buffer& answer, const std::byte* actual,
                                    std::size_t lane) const {
    const std::byte* const value = actual + lane * lane_bytes;
    if (format != real_format::none) {
      // Only a value that is not finite is infinitely far from itself.
      return compare({.count = 1, .expected = value}, value, true).wrong > 0 &&
             std::isfinite(allowed_at(answer, lane));
    }
    return std::ranges::any_of(poison, [&](const std::uint64_t& pattern) {
      return pattern != 0 &&
             std::memcmp(value, &pattern, std::min(lane_bytes, sizeof pattern)) == 0;
    });
  }
};

template <role Role, element T>
buffer_plan plan_buffer(const buffer<Role, T>& declared, std::size_t position) {
  // Far beyond any memory, and small enough that a sum of sizes cannot overflow.
  constexpr std::size_t largest = std::size_t{1} << 56U;
  // Poison is no valid bool.
  using lane = std::conditional_t<std::is_same_v<lane_of<T>, bool>, unsigned char, lane_of<T>>;
  buffer_plan plan{
      .role = Role,
      .name = declared.name.empty() ? "buffer " + std::to_string(position) : declared.name,
      .bytes = std::min(declared.count, largest / sizeof(T)) * sizeof(T),
      .element_bytes = sizeof(T),
      .lane_bytes = sizeof(lane),
      .poison = poison_for<lane>(),
      .guard = guard_poison<lane>(position),
      .allowed = declared.allowed,
      .non_finite = declared.non_finite};
  if constexpr (real<lane>) plan.format = traits_of<lane>().format;
  if constexpr (Role == role::in || Role == role::inout) {
    plan.generate = [source = declared.source, position](std::byte* data) {
      source(reinterpret_cast<T*>(data), position);
    };
  }
  if constexpr (Role == role::out || Role == role::inout) {
    plan.limit_for = element_check<lane>::limit_for;
    plan.compare = element_check<lane>::compare;
    plan.allowed_at = element_check<lane>::allowed_at;
    plan.describe = element_check<lane>::describe;
  }
  return plan;
}

}  // namespace tare::detail
