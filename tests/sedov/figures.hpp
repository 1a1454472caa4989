#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include <tare/workloads/sedov/lulesh_figures.hpp>

namespace tare::test {

inline std::vector<std::string> axes_of(const sedov::lulesh_run& run) {
  return {"n=" + std::to_string(run.n), "cycles=" + std::to_string(run.cap)};
}

inline doctest::Approx near(double expected, double relative = 1e-10) {
  return doctest::Approx(expected).epsilon(relative).scale(0);
}

}  // namespace tare::test
