#pragma once

// The geometry of a trilinear hexahedron, through the modes of its corners.
//
// The three directions are the bits 1, 2 and 4, so a number from 0 to 7 is a set of them. A corner
// is the set of directions in which it lies on the high side. The mode of a set S is the mean of
// the corners' values, each with the product of its signs in the directions of S.

#include <concepts>

#include <tare/workloads/sedov/algebra.hpp>

namespace tare::sedov {

/// A vector for each set of directions.
struct octet {
  vec3 of_set[8];

  __host__ __device__ vec3& operator[](int set) { return of_set[set]; }
  __host__ __device__ const vec3& operator[](int set) const { return of_set[set]; }
};

struct corners : octet {};
struct modes : octet {};

/// The directions α, β and γ in cyclic order, from an axis.
struct triple {
  int a, b, c;
};
__host__ __device__ constexpr triple cyclic(int axis) {
  return {1 << axis, 1 << (axis + 1) % 3, 1 << (axis + 2) % 3};
}

/// The modes of two or three directions are the hourglass modes.
__host__ __device__ constexpr bool is_hourglass(int set) { return (set & (set - 1)) != 0; }

/// A loop from 0 to `Count` that is always unrolled. g++ does not unroll a long body by itself, and
/// the CPU then takes twice as long.
template <int Count, std::invocable<int> Body>
__host__ __device__ void unrolled(const Body& body) {
  if constexpr (Count > 1) unrolled<Count - 1>(body);
  body(Count - 1);
}

/// Calls `mix(low, high)` on the ends of a cube's twelve edges, one direction after another.
template <std::invocable<vec3&, vec3&> Mix>
__host__ __device__ void along_edges(octet& values, const Mix& mix) {
  unrolled<3>([&](int axis) {
    unrolled<8>([&](int low) {
      if (const int high = low | 1 << axis; high != low) mix(values[low], values[high]);
    });
  });
}

/// The Walsh-Hadamard transform.
__host__ __device__ inline modes modes_of(const corners& values) {
  modes f{};
  for (int corner = 0; corner < 8; ++corner) f[corner] = 0.125 * values[corner];
  along_edges(f, [](vec3& low, vec3& high) {
    const vec3 sum = high + low;
    high = high - low;
    low = sum;
  });
  return f;
}

/// Its inverse.
__host__ __device__ inline corners corners_of(const modes& f) {
  corners values{f};
  along_edges(values, [](vec3& low, vec3& high) {
    const vec3 sum = low + high;
    low = low - high;
    high = sum;
  });
  return values;
}

/// C_α = x_β × x_γ, a quarter of the area vector of the element's middle section.
__host__ __device__ inline vec3 cofactor(const modes& x, int axis) {
  const auto [a, b, c] = cyclic(axis);
  return cross(x[b], x[c]);
}

/// K_α = x_αβ × x_γα, which is zero for a parallelepiped.
__host__ __device__ inline vec3 warp(const modes& x, int axis) {
  const auto [a, b, c] = cyclic(axis);
  return cross(x[a | b], x[c | a]);
}

/// D = x_1 · C_1, the determinant of the Jacobian at the centre.
__host__ __device__ inline double jacobian(const modes& x) { return dot(x[1], cofactor(x, 0)); }

/// V = 8 D + (8/3) Σ x_α · K_α, exactly.
__host__ __device__ inline double volume(const modes& x) {
  double warping = 0;
  for (int axis = 0; axis < 3; ++axis) warping += dot(x[1 << axis], warp(x, axis));
  return 8 * jacobian(x) + 8.0 / 3 * warping;
}

/// The modes of G, the gradient of the volume with respect to the corners.
__host__ __device__ inline modes volume_gradient(const modes& x) {
  modes gradient{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b, c] = cyclic(axis);
    gradient[a] = cofactor(x, axis) + 1.0 / 3 * warp(x, axis);
    gradient[a | b] = 1.0 / 3 * (cross(x[c | a], x[a]) + cross(x[b], x[b | c]));
  }
  return gradient;
}

/// B_α = C_α + K_α. A corner's normal is a quarter of the area vectors of its three faces, and has
/// only these three modes.
__host__ __device__ inline vec3 corner_normal(const modes& x, int axis) {
  return cofactor(x, axis) + warp(x, axis);
}

/// The square of the largest face's area. The two faces across α have the area vectors
/// 4 (x_β × x_γα + x_αβ × x_γ ± B_α).
__host__ __device__ inline double largest_area_squared(const modes& x) {
  double largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b, c] = cyclic(axis);
    const vec3 taper = cross(x[b], x[c | a]) + cross(x[a | b], x[c]);
    const vec3 normal = corner_normal(x, axis);
    const double mean = dot(taper, taper) + dot(normal, normal);
    largest = greater(largest, mean + 2 * std::abs(dot(taper, normal)));
  }
  return 16 * largest;
}

}  // namespace tare::sedov
