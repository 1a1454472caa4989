#pragma once

// The Sedov blast's initial state: cold gas at rest in a cube, and all the energy in one corner.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include <tare/workloads/sedov/mesh.hpp>
#include <tare/workloads/sedov/time_step.hpp>

namespace tare::sedov {

struct problem {
  int n = 30;      ///< elements along an edge
  int cycles = 0;  ///< a cap; 0 runs to the stop time
  std::optional<double> first_step{};

  /// Of the planes of nodes along any axis.
  [[nodiscard]] double coordinate(int plane) const { return 1.125 * plane / n; }

  [[nodiscard]] vec3 position(const point& at) const {
    return {coordinate(at[0]), coordinate(at[1]), coordinate(at[2])};
  }

  [[nodiscard]] double element_mass(const point& at) const {
    return width(at[0]) * width(at[1]) * width(at[2]);
  }

  /// An eighth of each element that touches the node.
  [[nodiscard]] double node_mass(const point& at) const {
    const auto reach = [&](int plane) { return (width(plane - 1) + width(plane)) / 2; };
    return reach(at[0]) * reach(at[1]) * reach(at[2]);
  }

  /// One of the three above, as a function of a point's number.
  template <record T>
  [[nodiscard]] auto by_number(const box& points, T (problem::*value)(const point&) const) const {
    return [points, value, asked = *this](std::size_t number) {
      return (asked.*value)(points.locate(static_cast<unsigned>(number)));
    };
  }

  [[nodiscard]] double blast_energy() const { return 3.948746e7 * std::pow(n / 45.0, 3); }

  [[nodiscard]] progress start() const {
    return {.step = first_step.value_or(width(0) / 2 / std::sqrt(2 * blast_energy())),
            .cap = cycles};
  }

 private:
  /// Of a layer of elements; 0 outside the cube.
  [[nodiscard]] double width(int layer) const {
    return coordinate(std::min(layer + 1, n)) - coordinate(std::max(layer, 0));
  }
};

}  // namespace tare::sedov
