#pragma once

// How nodes, elements and bricks are numbered, and how their values lie in memory.

#include <cstddef>
#include <cstring>

#include <tare/buffers/element.hpp>
#include <tare/cuda/launch.hpp>

namespace tare::sedov {

/// Up to this many elements along an edge, every index fits in an int.
inline constexpr int longest_edge = 1000;

struct point {
  int coordinate[3];

  __host__ __device__ constexpr int& operator[](int axis) { return coordinate[axis]; }
  __host__ __device__ constexpr int operator[](int axis) const { return coordinate[axis]; }
};

__host__ __device__ constexpr point operator+(const point& a, const point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

/// From an element to the node at one of its corners.
__host__ __device__ constexpr point offset_of(int corner) {
  return {corner & 1, corner >> 1 & 1, corner >> 2};
}

/// Points from the origin up to `extent`, numbered with x running fastest.
struct box {
  point extent;

  [[nodiscard]] __host__ __device__ constexpr int size() const {
    return extent[0] * extent[1] * extent[2];
  }
  [[nodiscard]] __host__ __device__ constexpr int number(const point& at) const {
    return at[0] + extent[0] * (at[1] + extent[1] * at[2]);
  }
  [[nodiscard]] __host__ __device__ constexpr point locate(unsigned number) const {
    const unsigned row = number / extent[0];
    return {static_cast<int>(number % extent[0]), static_cast<int>(row % extent[1]),
            static_cast<int>(row / extent[1])};
  }
  /// For a point with no negative coordinate.
  [[nodiscard]] __host__ __device__ constexpr bool holds(const point& at) const {
    return at[0] < extent[0] && at[1] < extent[1] && at[2] < extent[2];
  }
};

/// The elements that one block takes. A row of 16 doubles is a cache line, and meets no bank
/// conflict in shared memory. A larger brick has fewer nodes for its size, but then fewer blocks
/// share a multiprocessor and hide each other's loads.
__host__ __device__ constexpr box brick_elements() { return {16, 4, 2}; }
__host__ __device__ constexpr box brick_nodes() { return {brick_elements().extent + offset_of(7)}; }

/// A cube of n³ elements, covered by bricks. Neighbours are computed, and never stored.
struct mesh {
  box elements;
  box nodes;
  box bricks;

  constexpr explicit mesh(int n) : elements{n, n, n}, nodes{n + 1, n + 1, n + 1}, bricks{} {
    for (int axis = 0; axis < 3; ++axis) {
      bricks.extent[axis] = static_cast<int>(ceil_div(n, brick_elements().extent[axis]));
    }
  }

  /// The first element of a brick, and its first node.
  [[nodiscard]] __host__ __device__ point origin_of(int brick) const {
    point origin = bricks.locate(brick);
    for (int axis = 0; axis < 3; ++axis) origin[axis] *= brick_elements().extent[axis];
    return origin;
  }

  /// Every brick has a slot of its own for the force that it puts on each of its nodes.
  [[nodiscard]] __host__ __device__ constexpr int force_slots() const {
    return bricks.size() * brick_nodes().size();
  }
};

static_assert(mesh(longest_edge).force_slots() > 0, "an overflow is no constant");

/// A struct of nothing but doubles.
template <class T>
concept record = element<T> && alignof(T) == alignof(double);

/// A view of an array of records that keeps each member together, so that a warp's loads coalesce.
template <record T>
class field {
 public:
  static constexpr int members = sizeof(T) / sizeof(double);

  /// The doubles that `count` records take, with each member starting on a cache line.
  __host__ __device__ static constexpr std::size_t doubles_for(std::size_t count) {
    return members * ceil_div(count, 16) * 16;
  }

  field() = default;
  __host__ __device__ field(double* data, std::size_t count)
      : data_(data), stride_(doubles_for(count) / members) {}

  [[nodiscard]] __host__ __device__ double member(int which, int index) const {
    return data_[which * stride_ + index];
  }

  __host__ __device__ T operator[](int index) const {
    double values[members];
    for (int which = 0; which < members; ++which) values[which] = member(which, index);
    T whole;
    memcpy(&whole, values, sizeof whole);
    return whole;
  }

  __host__ __device__ void store(int index, const T& whole) const {
    double values[members];
    memcpy(values, &whole, sizeof whole);
    for (int which = 0; which < members; ++which) data_[which * stride_ + index] = values[which];
  }

 private:
  double* data_ = nullptr;
  std::size_t stride_ = 0;
};

}  // namespace tare::sedov
