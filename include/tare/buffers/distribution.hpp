#pragma once

// The distributions from which an input can be drawn: `tare::in<int>(n, tare::uniform(0, 9))`. The
// values are the same in every run, and differ between the buffers of a workload.

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string>
#include <type_traits>

#include <tare/buffers/element.hpp>
#include <tare/cuda/random.hpp>

namespace tare {

/// `values<T>(seed, count)` returns a function from an index below `count` to a value.
template <class D, class T>
concept distribution_of = scalar<T> && requires(const D& from, std::uint64_t seed, std::size_t n) {
  { from.template values<T>(seed, n)(n) } -> std::same_as<T>;
};

/// The default input: reals in [-1, 1), and integers over their whole range.
template <scalar T>
__host__ __device__ constexpr T random_value(std::uint64_t seed, std::uint64_t index) {
  if constexpr (std::same_as<T, bool>) {
    return random_bits(seed, index) % 2 == 1;
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(random_bits(seed, index));
  } else if constexpr (sizeof(T) >= sizeof(double)) {
    return random_real<double>(seed, index);
  } else if constexpr (std::same_as<T, float>) {
    return random_real<float>(seed, index);
  } else {
    // Steps of 2^-7 are exact in both 16-bit formats, so nothing rounds up to 1.
    return static_cast<T>(static_cast<float>(random_bits(seed, index) >> 56U) / 128 - 1);
  }
}

namespace detail {

/// Holds any value of any arithmetic type, where `long double` has 64 digits or more.
using exact_number = long double;

template <scalar T>
T from_number(exact_number value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(value);
  } else {
    return static_cast<T>(static_cast<float>(value));
  }
}

/// Refuses a parameter that a `T` cannot hold: for an integer, exactly.
template <scalar T>
T checked_number(const char* distribution, exact_number value) {
  bool fits = false;
  if constexpr (std::integral<T>) {
    fits = value == std::floor(value) && value >= std::numeric_limits<T>::lowest() &&
           value <= std::numeric_limits<T>::max();
  } else {
    fits = std::isfinite(as_double(from_number<T>(value))) || !std::isfinite(value);
  }
  if (fits) return from_number<T>(value);
  fail(std::string("tare::") + distribution + ": the buffer's type cannot hold " +
       text::exact(static_cast<double>(value)));
}

/// Uniform in [0, 1).
inline double random_share(std::uint64_t seed, std::uint64_t index) {
  return (random_real<double>(seed, index) + 1) / 2;
}

}  // namespace detail

/// The distribution of an input that names none: see `random_value`.
struct usual_values {
  template <scalar T>
  [[nodiscard]] static auto values(std::uint64_t seed, std::size_t /*count*/) {
    return [seed](std::size_t index) { return random_value<T>(seed, index); };
  }
};

/// Evenly from `low` to `high`, both included.
class uniform {
 public:
  uniform(detail::exact_number low, detail::exact_number high) : low_(low), high_(high) {
    if (!std::isfinite(high - low) || low > high) {
      fail("tare::uniform needs finite bounds, the lower one first");
    }
  }

  template <scalar T>
  [[nodiscard]] auto values(std::uint64_t seed, std::size_t /*count*/) const {
    const T low = detail::checked_number<T>("uniform", low_);
    const T high = detail::checked_number<T>("uniform", high_);
    return [seed, low, high](std::size_t index) {
      if constexpr (std::integral<T>) {
        // Unsigned arithmetic wraps round, so the whole of a 64-bit type has a width of 0.
        const auto first = static_cast<std::uint64_t>(+low);
        const std::uint64_t width = static_cast<std::uint64_t>(+high) - first + 1;
        const std::uint64_t bits = random_bits(seed, index);
        return static_cast<T>(first + (width == 0 ? bits : bits % width));
      } else {
        const double from = detail::as_double(low);
        const double to = detail::as_double(high);
        const double share = detail::random_share(seed, index);
        return detail::from_number<T>(std::clamp(from * (1 - share) + to * share, from, to));
      }
    };
  }

 private:
  detail::exact_number low_;
  detail::exact_number high_;
};

/// A normal distribution. Integers are rounded, and kept within their type.
class normal {
 public:
  explicit normal(double mean = 0, double deviation = 1) : mean_(mean), deviation_(deviation) {
    if (!std::isfinite(mean + deviation) || deviation < 0) {
      fail("tare::normal needs a finite mean, and a deviation that is not negative");
    }
  }

  /// By the transform of Box and Muller.
  template <scalar T>
  [[nodiscard]] auto values(std::uint64_t seed, std::size_t /*count*/) const {
    return [seed, *this](std::size_t index) {
      const double radius = std::sqrt(-2 * std::log(1 - detail::random_share(seed, 2 * index)));
      const double angle = 2 * std::numbers::pi * detail::random_share(seed, 2 * index + 1);
      const double value = mean_ + deviation_ * radius * std::cos(angle);
      if constexpr (std::integral<T>) {
        using limits = std::numeric_limits<T>;
        return static_cast<T>(
            std::clamp<detail::exact_number>(std::round(value), limits::lowest(), limits::max()));
      } else {
        return detail::from_number<T>(value);
      }
    };
  }

 private:
  double mean_;
  double deviation_;
};

/// One value throughout.
class constant {
 public:
  explicit constant(detail::exact_number value) : value_(value) {}

  template <scalar T>
  [[nodiscard]] auto values(std::uint64_t /*seed*/, std::size_t /*count*/) const {
    return [value = detail::checked_number<T>("constant", value_)](std::size_t) { return value; };
  }

 private:
  detail::exact_number value_;
};

/// Each integer from 0 to one less than the buffer's length once, in random order.
struct permutation {
  /// Each round permutes the numbers below a power of two. Those past the end go round again.
  template <std::integral T>
  [[nodiscard]] static auto values(std::uint64_t seed, std::size_t count) {
    const std::size_t last = std::max<std::size_t>(count, 1) - 1;
    detail::checked_number<T>("permutation", last);
    const auto bits = static_cast<unsigned>(std::bit_width(last));
    return [seed, last, bits](std::size_t index) {
      const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
      do {
        for (std::uint64_t round = 0; round < 4; ++round) {
          const std::uint64_t key = random_bits(seed, round);
          index = (index * (key | 1U) + (key >> 24U)) & mask;
          index ^= index >> (bits / 2 + 1);
        }
      } while (index > last);
      return static_cast<T>(index);
    };
  }
};

}  // namespace tare
