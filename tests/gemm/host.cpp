// The reference and the check of gemm, without a GPU.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "support/host_case.hpp"

namespace {

/// A registered gemm case on the host.
struct product : tare::test::host_case {
  product(std::size_t down, std::size_t across, std::size_t terms)
      : host_case("gemm", {"rows=" + std::to_string(down), "cols=" + std::to_string(across),
                           "inner=" + std::to_string(terms)}),
        cols(across),
        inner(terms) {}

  /// What an element of C should become, summed in order in `T`.
  template <std::floating_point T>
  [[nodiscard]] float worked(std::size_t index) const {
    T sum = c[index];
    for (std::size_t k = 0; k < inner; ++k) {
      sum += T{a[index / cols * inner + k]} * b[k * cols + index % cols];
    }
    return static_cast<float>(sum * 1.1F);
  }

  /// Does what a right kernel does, rounding included.
  void run_in_float() {
    for (std::size_t index = 0; index < c.size(); ++index) c[index] = worked<float>(index);
  }

  [[nodiscard]] bool objects_at(std::size_t index) {
    return objection().starts_with("wrong answer in C at index " + std::to_string(index) +
                                   ": expected ");
  }

  std::size_t cols;
  std::size_t inner;
  std::span<float> a = buffer<float>(0);
  std::span<float> b = buffer<float>(1);
  std::span<float> c = buffer<float>(2);
};

constexpr std::array<std::array<std::size_t, 3>, 7> awkward{
    {{1, 1, 1}, {3, 1, 7}, {1, 700, 2}, {17, 129, 33}, {33, 2100, 5}, {300, 2, 1}, {2, 3, 50'000}}};

}  // namespace

TEST_CASE("the reference gives a product worked on paper") {
  product small(2, 3, 2);
  std::ranges::copy(std::array{1.F, 2.F, 3.F, 4.F}, small.a.begin());
  std::ranges::copy(std::array{5.F, 6.F, 7.F, 8.F, 9.F, -10.F}, small.b.begin());
  std::ranges::copy(std::array{-1.F, 6.F, 3.F, 3.F, 16.F, 19.F}, small.c.begin());
  small.run_reference();
  const std::array wanted{22.0, 33.0, -11.0, 55.0, 77.0, 0.0};
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    CHECK(small.c[index] == doctest::Approx(wanted[index]).epsilon(1e-6));
  }
}

TEST_CASE("the reference accumulates in double") {
  product sum(1, 1, 3);
  std::ranges::copy(std::array{1e8F, 1.F, -1e8F}, sum.a.begin());
  std::ranges::fill(sum.b, 1.F);
  sum.c[0] = 0;
  sum.run_reference();
  CHECK(sum.c[0] == 1.1F);
}

TEST_CASE("the reference agrees with three plain loops, and passes the check") {
  for (const auto& [rows, cols, inner] : awkward) {
    product each(rows, cols, inner);
    std::vector<float> wanted(each.c.size());
    for (std::size_t index = 0; index < wanted.size(); ++index) {
      wanted[index] = each.worked<double>(index);
    }
    each.run_reference();
    CHECK(std::ranges::equal(each.c, wanted, [](float got, float want) {
      return std::abs(got - want) <= 1e-6F * std::abs(want);
    }));
    CHECK(each.objection() == "");
  }
}

TEST_CASE("the check refuses a kernel that does nothing, and accepts sums in float") {
  for (const auto& [rows, cols, inner] : awkward) {
    product each(rows, cols, inner);
    CHECK(each.objects_at(0));
    each.run_in_float();
    CHECK(each.objection() == "");
  }
}

TEST_CASE("the check names one wrong element, wherever it is") {
  product wrong(18, 67, 40);
  wrong.run_reference();
  for (std::size_t index = 0; index < wrong.c.size(); ++index) {
    const float right = std::exchange(wrong.c[index], wrong.c[index] + 1e-4F);
    REQUIRE(wrong.objects_at(index));
    wrong.c[index] = right;
  }
  for (const float value :
       {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()}) {
    wrong.c[77] = value;
    CHECK(wrong.objects_at(77));
  }
}

TEST_CASE("the check sees errors that a plain sum would not") {
  product swapped(4, 64, 16);
  swapped.run_reference();
  for (std::size_t index = 0; index + 1 < swapped.c.size(); ++index) {
    std::swap(swapped.c[index], swapped.c[index + 1]);
    REQUIRE(swapped.objects_at(index));
    std::swap(swapped.c[index], swapped.c[index + 1]);
  }
}

TEST_CASE("the check finds one slightly wrong element in a large product") {
  product large(24, 8191, 4097);
  large.run_reference();
  REQUIRE(large.objection() == "");
  const std::size_t last = large.c.size() - 1;
  large.c[last] -= 0.005F;  // a fiftieth of an average term, in a sum of about 20
  CHECK(large.objects_at(last));
}

TEST_CASE("the check refuses inputs rounded to TF32") {
  product coarse(8, 64, 8192);
  for (const auto matrix : {coarse.a, coarse.b}) {
    for (float& value : matrix) {
      const float unit = std::ldexp(1.F, std::max(std::ilogb(value), -30) - 10);
      value = std::round(value / unit) * unit;
    }
  }
  coarse.run_reference();
  CHECK(coarse.objection().starts_with("wrong answer in C"));
}
