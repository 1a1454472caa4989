// The formulas in modes, against their definitions on a warped element.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include <tare/cuda/random.hpp>
#include <tare/workloads/sedov/mesh.hpp>
#include <tare/workloads/sedov/time_step.hpp>

#include "sedov/figures.hpp"

using namespace tare::sedov;
using tare::test::near;

namespace {

/// A unit cube with each corner moved by up to a fifth.
corners warped() {
  corners x{};
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      x[corner][axis] = offset_of(corner)[axis] + tare::random_real<double>(corner, axis) / 5;
    }
  }
  return x;
}

/// Half the cross product of the diagonals, pointing along `axis`.
vec3 face_area(const corners& x, int axis, bool high) {
  const auto [a, b, c] = cyclic(axis);
  const int first = high ? a : 0;
  return 0.5 * cross(x[first | b | c] - x[first], x[first | c] - x[first | b]);
}

}  // namespace

TEST_CASE("the volume is the flux of position through the faces, over three") {
  const corners x = warped();
  double flux = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (int corner = 0; corner < 8; ++corner) {
      const bool high = offset_of(corner)[axis] == 1;
      flux += (high ? 0.25 : -0.25) * dot(x[corner], face_area(x, axis, high));
    }
  }
  CHECK(volume(modes_of(x)) == near(flux / 3));
}

TEST_CASE("the volume gradient is the volume's derivative") {
  const corners gradient = corners_of(volume_gradient(modes_of(warped())));
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      corners moved = warped();
      moved[corner][axis] += 1;  // the volume is linear in each coordinate
      CHECK(gradient[corner][axis] == near(volume(modes_of(moved)) - volume(modes_of(warped()))));
    }
  }
}

TEST_CASE("the largest face is found") {
  double largest = 0;
  for (int face = 0; face < 6; ++face) {
    const vec3 area = face_area(warped(), face / 2, face % 2 == 1);
    largest = std::max(largest, dot(area, area));
  }
  CHECK(largest_area_squared(modes_of(warped())) == near(largest));
}

TEST_CASE("in a linear flow, a corner takes only a quarter of the stress on each of its faces") {
  const corners x = warped();
  const mat3 flow{{{1, 2, 3}, {-4, 5, 6}, {7, 8, -9}}};
  corners u{};
  for (int corner = 0; corner < 8; ++corner) u[corner] = flow * x[corner];
  const gas state{.stress = 4, .relative_volume = volume(modes_of(x))};
  const corners forces = corner_forces(modes_of(x), modes_of(u), state, 1, 1);
  for (int corner = 0; corner < 8; ++corner) {
    vec3 expected{};
    for (int axis = 0; axis < 3; ++axis) {
      const bool high = offset_of(corner)[axis] == 1;
      expected = expected + (high ? 1 : -1) * face_area(x, axis, high);
    }
    for (int axis = 0; axis < 3; ++axis) CHECK(forces[corner][axis] == near(expected[axis]));
  }
}

TEST_CASE("the inverse cube root is right to the last digits") {
  for (const double x : {1e-18, 3e-7, 0.3, 1.0, 5e8}) {
    CHECK(inverse_cube_root(x) == near(1 / std::cbrt(x), 1e-15));
  }
}

TEST_CASE("a step shrinks at once, grows in a band, and lands on the stop time") {
  CHECK(adapted_step(1, 0.5) == 0.5);
  CHECK(adapted_step(1, 1.05) == 1);
  CHECK(adapted_step(1, 1.15) == 1.15);
  CHECK(adapted_step(1, 5) == 1.2);
  CHECK(landing_step(3, 2) == 2);
  CHECK(landing_step(3, 3.5) == 2);
  CHECK(landing_step(3, 5) == 3);
}
