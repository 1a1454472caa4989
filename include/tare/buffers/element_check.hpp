#pragma once

// Compares a buffer with the reference's answer, element by element.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <tare/buffers/element.hpp>
#include <tare/cuda/error_limit.hpp>
#include <tare/cuda/launch.hpp>
#include <tare/support/parallel.hpp>

namespace tare::detail {

/// The reference's answer for one buffer.
struct expected_buffer {
  std::size_t count = 0;  ///< of lanes
  const std::byte* expected = nullptr;
  const std::byte* before = nullptr;  ///< null unless the buffer is `inout`
  error_limit limit;
};

/// How a buffer stands to the reference's answer. Indices count lanes.
struct deviation {
  std::size_t wrong = 0;
  std::size_t first_wrong = 0;
  double worst = 0;  ///< the largest error, as a share of that element's tolerance
  std::size_t worst_at = 0;
};

/// The figures behind a real type's default tolerance.
struct real_traits {
  real_format format;
  double share;    ///< r in r (|expected| + s)
  double epsilon;  ///< a unit in the last place of 1
  double tiniest;  ///< no finer difference can be stored, or survives fast math
  double largest;
};

/// For `float`, the share passes a sum of 32,768 terms in any order, and refuses TF32. The 16-bit
/// types are taken to be summed in `float` and rounded once or twice.
template <real Lane>
constexpr real_traits traits_of() {
  if (std::same_as<Lane, __half>) return {real_format::f16, 2e-3, 0x1p-10, 0x1p-24, 65504};
  if (std::same_as<Lane, __nv_bfloat16>) return {real_format::bf16, 1.6e-2, 0x1p-7, 0x1p-126, 3e38};
  if (std::same_as<Lane, float>) return {real_format::f32, 1e-4, 0x1p-23, 0x1p-126, 3e38};
  const real_format format = std::same_as<Lane, double> ? real_format::f64 : real_format::none;
  return {format, 1e-12, 0x1p-52, 0x1p-1022, 1e308};
}

/// Calls `part(first, last)` for runs of lanes, on all cores, and returns their outcomes in order.
template <std::invocable<std::size_t, std::size_t> Part>
auto in_parts(std::size_t count, const Part& part) {
  constexpr std::size_t length = std::size_t{1} << 17U;
  std::vector<decltype(part(0, 0))> outcomes(ceil_div(count, length));
  parallel_for(outcomes.size(), 1, [&](std::size_t at, std::size_t last) {
    for (; at < last; ++at) outcomes[at] = part(at * length, std::min((at + 1) * length, count));
  });
  return outcomes;
}

/// Reads and compares the lanes of one type.
template <element Lane>
struct element_check {
  /// The tolerance asked for, or else the default: exact for all but reals.
  static error_limit limit_for(const expected_buffer& answer, std::optional<tolerance> asked) {
    if (asked) return {.absolute = asked->absolute, .of_expected = asked->relative};
    if constexpr (real<Lane>) {
      constexpr real_traits type = traits_of<Lane>();
      const auto [size, change] = root_mean_squares(answer);
      // What an element held before may cancel against what is added to it.
      const double of_before = 2 * std::min(type.epsilon, traits_of<float>().epsilon);
      if (answer.before == nullptr || change >= size) {
        return {type.share * size + type.tiniest, type.share, of_before};
      }
      return {type.share * change + type.tiniest, 2 * type.epsilon, of_before, type.share};
    }
    return {};
  }

  /// With `briefly`, the count and the worst are only of some of the wrong elements.
  static deviation compare(const expected_buffer& answer, const std::byte* actual, bool briefly) {
    const auto compare_part = [&](std::size_t at, std::size_t last) {
      deviation found;
      for (; at < last && !(briefly && found.wrong > 0); ++at) {
        const double share = share_at(answer, actual, at);
        if (share > found.worst) found.worst = share, found.worst_at = at;
        if (share > 1 && found.wrong++ == 0) found.first_wrong = at;
      }
      return found;
    };
    deviation all;
    for (const deviation& part : in_parts(answer.count, compare_part)) {
      if (all.wrong == 0) all.first_wrong = part.first_wrong;
      if (part.worst > all.worst) all.worst = part.worst, all.worst_at = part.worst_at;
      all.wrong += part.wrong;
    }
    return all;
  }

  static double allowed_at(const expected_buffer& answer, std::size_t at) {
    return answer.limit.allowed(number(answer.expected, at), number(answer.before, at));
  }

  /// `index` is that of the element which holds lane `at`.
  static std::string describe(const std::string& name, std::size_t index,
                              const expected_buffer& answer, const std::byte* actual,
                              std::size_t at) {
    return wrong_answer(name, index, lane(answer.expected, at), lane(actual, at));
  }

 private:
  static const Lane& lane(const std::byte* data, std::size_t at) {
    return reinterpret_cast<const Lane*>(data)[at];
  }

  static double number([[maybe_unused]] const std::byte* data, [[maybe_unused]] std::size_t at) {
    if constexpr (real<Lane>) {
      return data != nullptr ? as_double(lane(data, at)) : 0;
    } else if constexpr (std::integral<Lane>) {
      return data != nullptr ? static_cast<double>(lane(data, at)) : 0;
    } else {
      return 0;
    }
  }

  static double share_at(const expected_buffer& answer, const std::byte* actual, std::size_t at) {
    const Lane& wanted = lane(answer.expected, at);
    const Lane& got = lane(actual, at);
    if constexpr (real<Lane>) {
      return answer.limit.share(as_double(wanted), number(answer.before, at), as_double(got));
    } else if constexpr (std::integral<Lane>) {
      if (wanted == got) return 0;
      // A double could not tell two large integers apart.
      const auto apart = static_cast<std::uint64_t>(std::max(wanted, got)) -
                         static_cast<std::uint64_t>(std::min(wanted, got));
      return static_cast<double>(apart) / allowed_at(answer, at);
    } else if constexpr (std::equality_comparable<Lane>) {
      return wanted == got ? 0 : HUGE_VAL;
    } else {
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the type offers nothing better
      return std::memcmp(&wanted, &got, sizeof(Lane)) == 0 ? 0 : HUGE_VAL;
    }
  }

  struct sizes {
    double of_values = 0;
    double of_changes = 0;
  };

  /// Values at the very end of the type's range mark something, and say nothing of the others'
  /// size.
  static sizes root_mean_squares(const expected_buffer& answer) {
    // The square of a double can be too large or too small for one.
    using wide = std::conditional_t<(sizeof(Lane) > sizeof(float)), long double, double>;
    struct squares {
      wide of_values = 0;
      wide of_changes = 0;
    };
    const auto square = [](double value) -> wide {
      return std::abs(value) < traits_of<Lane>().largest ? wide{value} * value : 0;
    };
    const auto sum_part = [&](std::size_t at, std::size_t last) {
      squares sum;
      for (; at < last; ++at) {
        sum.of_values += square(number(answer.expected, at));
        sum.of_changes += square(number(answer.expected, at) - number(answer.before, at));
      }
      return sum;
    };
    squares mean;
    for (const squares& part : in_parts(answer.count, sum_part)) {
      mean.of_values += part.of_values / static_cast<wide>(answer.count);
      mean.of_changes += part.of_changes / static_cast<wide>(answer.count);
    }
    return {static_cast<double>(std::sqrt(mean.of_values)),
            static_cast<double>(std::sqrt(mean.of_changes))};
  }
};

}  // namespace tare::detail
