#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <limits>
#include <list>
#include <string>
#include <vector>

#include <tare/measure/buffer.hpp>

namespace tare {
namespace {

template <role Role, element T>
std::vector<T> inputs_of(const buffer<Role, T>& declared, std::size_t position = 0) {
  std::vector<T> data(declared.count);
  detail::plan_buffer(declared, position).generate(reinterpret_cast<std::byte*>(data.data()));
  return data;
}

/// Why the check refuses `actual`; empty if it passes.
template <element T>
std::string objection(const T& expected, const T& actual,
                      const buffer<role::out, T>& declared = out<T>(1)) {
  try {
    detail::plan_buffer(declared, 3)
        .compare(reinterpret_cast<const std::byte*>(&expected),
                 reinterpret_cast<const std::byte*>(&actual));
    return "";
  } catch (const std::exception& why) {
    return why.what();
  }
}

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

}  // namespace

TEST_CASE_TEMPLATE("random reals fill [-1, 1)", T, float, double, __half, __nv_bfloat16) {
  const auto data = inputs_of(in<T>(10'000));
  const auto [lowest, highest] = std::ranges::minmax(data, {}, detail::as_double<T>);
  CHECK(detail::as_double(lowest) >= -1);
  CHECK(detail::as_double(lowest) < -0.99);
  CHECK(detail::as_double(highest) > 0.99);
  CHECK(detail::as_double(highest) < 1);
}

TEST_CASE("random integers run from 0 to 7, repeatably, and differ between buffers") {
  const auto data = inputs_of(in<int>(1000));
  CHECK(std::ranges::min(data) == 0);
  CHECK(std::ranges::max(data) == 7);
  CHECK(data == inputs_of(inout<int>(1000)));
  CHECK(data != inputs_of(in<int>(1000), 1));
  CHECK(inputs_of(in<int4>(250))[249].w == data[999]);
}

TEST_CASE("an input is a generator, or a range that may be gone by then") {
  CHECK(inputs_of(in<int>(3, [](std::size_t i) { return i * i; })) == std::vector{0, 1, 4});
  const std::list<double> kept{1.5, 2.5};
  CHECK(inputs_of(in(kept)) == std::vector{1.5, 2.5});
  std::vector local{7, 8, 9};
  const auto converted = inout<long>(local);
  local.assign(100, 0);
  CHECK(inputs_of(converted) == std::vector{7L, 8L, 9L});
}

TEST_CASE("a value passes within its type's tolerance, or the buffer's own") {
  CHECK(objection(100.0F, 100.0005F) == "");
  CHECK(objection(100.0F, 100.5F) ==
        "wrong answer in buffer 3 at index 0: expected 100, actual 100.5");
  CHECK(objection(100.0F, 100.5F, out<float>(1).within({.relative = 0.01})) == "");
  CHECK(objection(100.0, 100.0005) != "");
  CHECK(objection(__half(1.0F), __half(1.001F)) == "");
  CHECK(objection(__nv_bfloat16(1.0F), __nv_bfloat16(1.1F)) != "");
  CHECK(objection(float2{1, 2}, float2{1, 3}, out<float2>(1).named("xy"))
            .starts_with("wrong answer in xy"));
  CHECK(objection((1L << 60) + 1, 1L << 60) != "");
  CHECK(objection(-1, 1, out<int>(1).within({.absolute = 2})) == "");
}

TEST_CASE("a value that is not finite fails unless it is expected") {
  CHECK(objection(1.0F, nan) != "");
  CHECK(objection(nan, nan) != "");
  CHECK(objection(infinity, infinity) != "");
  const auto lenient = out<float>(1).expecting_non_finite();
  CHECK(objection(nan, nan, lenient) == "");
  CHECK(objection(infinity, infinity, lenient) == "");
  CHECK(objection(infinity, -infinity, lenient) != "");
  CHECK(objection(1.0F, nan, lenient) != "");
}

TEST_CASE("a record is compared whole") {
  struct particle {
    float x, y;
    int id;
  };
  static_assert(!numeric<particle>);
  CHECK(objection(particle{1, 2, 3}, particle{1, 2, 3}) == "");
  CHECK(objection(particle{1, 2, 3}, particle{1, 2, 4}) != "");
}

}  // namespace tare
