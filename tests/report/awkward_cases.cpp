// Workloads for the stand-in runtime, in a program that takes its locale from the environment.

#include <clocale>
#include <limits>
#include <string>
#include <tuple>

#include <tare/memory/policies.hpp>
#include <tare/registry/registration.hpp>

#include "stand_in/stand_in.hpp"

namespace {

struct awkward {
  static constexpr auto name = "=1+1,\"<script>";
  double seconds = 0;

  static auto buffers() { return std::tuple{tare::out<int>(1)}; }
  static tare::work work() { return {.bytes = 4000, .flops = 1000}; }
  void run(tare::launch where, tare::span<int> y) const {
    stand_in::launch(where.stream(), [=] { y[0] = 1; }, seconds);
  }
  static void reference(tare::span<int> y) { y[0] = 1; }
  static tare::value_list values(tare::span<const int> /*y*/) {
    return {{"third", 1.0 / 3},
            {"nan", std::numeric_limits<double>::quiet_NaN()},
            {"infinite", std::numeric_limits<double>::infinity()},
            {"rate", 1, tare::reported_value::scale::per_second}};
  }
};

const bool enrolled = [] {
  static_cast<void>(std::setlocale(LC_ALL, ""));
  tare::detail::enroll<awkward>(tare::detail::registered(),
                                tare::policies<tare::standard, tare::pinned>{},
                                stand_in::compiled_code())
      .axis("seconds", &awkward::seconds, {0.0, 1.25e-5});
  return true;
}();

}  // namespace
