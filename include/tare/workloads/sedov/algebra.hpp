#pragma once

// Vectors and matrices of three dimensions, and the roots that the physics takes.

#include <cuda_runtime_api.h>

#include <cmath>

namespace tare::sedov {

struct vec3 {
  double component[3];

  __host__ __device__ double& operator[](int axis) { return component[axis]; }
  __host__ __device__ double operator[](int axis) const { return component[axis]; }
};

__host__ __device__ inline vec3 operator+(const vec3& a, const vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
__host__ __device__ inline vec3 operator-(const vec3& a, const vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
__host__ __device__ inline vec3 operator*(double factor, const vec3& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}
__host__ __device__ inline double dot(const vec3& a, const vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
__host__ __device__ inline vec3 cross(const vec3& a, const vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

struct mat3 {
  vec3 row[3];

  /// Adds a ⊗ b.
  __host__ __device__ void add_outer(const vec3& a, const vec3& b) {
    for (int axis = 0; axis < 3; ++axis) row[axis] = row[axis] + a[axis] * b;
  }
};

__host__ __device__ inline mat3 operator*(double factor, const mat3& m) {
  return {factor * m.row[0], factor * m.row[1], factor * m.row[2]};
}
__host__ __device__ inline vec3 operator*(const mat3& m, const vec3& a) {
  return {dot(m.row[0], a), dot(m.row[1], a), dot(m.row[2], a)};
}

// Each is one comparison. `fmin` and `fmax` also look for NaNs, which costs a call on the host.
__host__ __device__ inline double lesser(double a, double b) { return b < a ? b : a; }
__host__ __device__ inline double greater(double a, double b) { return b > a ? b : a; }

// The device's own division and roots branch to a slow path for zeros and subnormals, and no
// instruction is scheduled across those branches. Ours take normal numbers only: one third-order
// step brings the hardware's estimate, good to about 20 bits, to within a unit in the last place.

__host__ __device__ inline double inverse(double x) {
#ifdef __CUDA_ARCH__
  double estimate = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  const double error = fma(-x, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
#else
  return 1 / x;
#endif
}

__host__ __device__ inline double inverse_square_root(double x) {
#ifdef __CUDA_ARCH__
  double estimate = 0;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  const double error = fma(-x * estimate, estimate, 1.0);
  return fma(estimate * error, fma(error, 3.0 / 8, 0.5), estimate);
#else
  return 1 / std::sqrt(x);
#endif
}

__host__ __device__ inline double square_root(double x) {
#ifdef __CUDA_ARCH__
  return x * inverse_square_root(x);
#else
  return std::sqrt(x);
#endif
}

/// `x` must be in the range of a float.
__host__ __device__ inline double inverse_cube_root(double x) {
#ifdef __CUDA_ARCH__
  const double estimate = __powf(static_cast<float>(x), -1.0F / 3);
#else
  const double estimate = std::pow(static_cast<float>(x), -1.0F / 3);
#endif
  const double error = 1 - x * estimate * estimate * estimate;
  return estimate + estimate * error * (1.0 / 3 + 2.0 / 9 * error);
}

}  // namespace tare::sedov
