#pragma once

// How a result is verified, in a time that does not grow with the run's.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include <tare/buffers/element.hpp>
#include <tare/workloads/sedov/host_solver.hpp>
#include <tare/workloads/sedov/lulesh_figures.hpp>

namespace tare::sedov {

/// The end of a run, on the host.
struct solution {
  sedov::mesh mesh;
  field<node> nodes;
  field<gas> elements;
  progress reached;

  [[nodiscard]] double energy(const point& at) const {
    return elements[mesh.elements.number(at)].energy;
  }
  [[nodiscard]] node node_at(const point& at) const { return nodes[mesh.nodes.number(at)]; }
};

/// LULESH's measure of rounding: the differences in energy across the diagonal of the first layer.
struct asymmetry {
  double largest = 0;
  double total = 0;
  double largest_relative = 0;
};

inline asymmetry asymmetry_of(const solution& end) {
  asymmetry found;
  for (int i = 0; i < end.mesh.elements.extent[0]; ++i) {
    for (int j = 0; j < i; ++j) {
      const double mirrored = end.energy({j, i, 0});
      const double apart = std::abs(end.energy({i, j, 0}) - mirrored);
      found.largest = std::max(found.largest, apart);
      found.total += apart;
      if (apart > 0) found.largest_relative = std::max(found.largest_relative, apart / mirrored);
    }
  }
  return found;
}

namespace detail {

/// Rounding stays under 1e-14, and nearly any mistake in the physics is above 1e-9.
inline constexpr double agreement = 1e-10;

template <std::invocable<const point&> Visit>
void each_point(const box& points, const Visit& visit) {
  constexpr std::size_t points_per_thread = 1 << 16;
  parallel_for(points.size(), points_per_thread, [&](std::size_t first, std::size_t last) {
    for (; first < last; ++first) visit(points.locate(static_cast<unsigned>(first)));
  });
}

inline void expect_figure(const char* what, double expected, double actual, double relative) {
  if (is_near(expected, actual, {.relative = relative})) return;
  fail(std::string("wrong ") + what + ": expected " + text::exact(expected) + ", actual " +
       text::exact(actual));
}

inline void check_completed(const problem& asked, const progress& reached) {
  if (reached.cap != asked.cycles || !reached.finished()) fail("the run did not reach its end");
  if (reached.fault == 0) return;
  fail("element " + std::to_string(element_of(reached.fault)) +
       (kind_of(reached.fault) == fault::inverted ? " inverted"
                                                  : "'s viscosity or volume left its range") +
       " in cycle " + std::to_string(reached.cycle));
}

/// Checks every element's energy and every node's position.
template <std::invocable<const point&> Energy, std::invocable<const point&> Position>
void expect_fields(const solution& end, const Energy& energy_at, const Position& position_at) {
  const tolerance allowed{.absolute = agreement * std::abs(end.energy({}))};
  each_point(end.mesh.elements, [&](const point& at) {
    expect_near("energy", end.mesh.elements.number(at), energy_at(at), end.energy(at), allowed);
  });
  each_point(end.mesh.nodes, [&](const point& at) {
    const vec3 expected = position_at(at);
    for (int axis = 0; axis < 3; ++axis) {
      expect_near("position", end.mesh.nodes.number(at), expected[axis], end.node_at(at).x[axis],
                  {.absolute = agreement});
    }
  });
}

/// The problem is the same with its axes exchanged. Bricks are not, so an index that is wrong or a
/// race between threads shows here, anywhere in the mesh.
inline void check_symmetry(const solution& end) {
  for (const point& order : {point{1, 0, 2}, point{0, 2, 1}}) {
    const auto exchanged = [&](const auto& of) {
      return std::remove_cvref_t<decltype(of)>{of[order[0]], of[order[1]], of[order[2]]};
    };
    expect_fields(
        end, [&](const point& at) { return end.energy(exchanged(at)); },
        [&](const point& at) { return exchanged(end.node_at(exchanged(at)).x); });
  }
}

inline double internal_energy(const problem& asked, const solution& end) {
  double sum = 0;
  for (int number = 0; number < end.mesh.elements.size(); ++number) {
    sum += end.elements[number].energy * asked.element_mass(end.mesh.elements.locate(number));
  }
  return sum;
}

/// Until the shock reaches a free face, the state after a number of cycles is the same on any mesh,
/// with energies that go as n³ and times as n^(−5/2). So a capped run stands for all larger ones,
/// but for the cut-offs, which do not scale. Returns whether there was a run to compare with.
inline bool check_against_lulesh(const problem& asked, const solution& end) {
  const auto known = std::find_if(lulesh_runs.rbegin(), lulesh_runs.rend(), [&](const auto& run) {
    return run.cap == asked.cycles && (run.n == asked.n || (run.cap > 0 && run.n < asked.n));
  });
  if (known == lulesh_runs.rend() || asked.first_step) return false;
  const double ratio = static_cast<double>(asked.n) / known->n;
  const double within = known->n == asked.n ? agreement : 10 * agreement;
  const double denser = std::pow(ratio, 3);
  expect_figure("number of cycles", known->cycles, end.reached.cycle, 0);
  expect_figure("final time", known->time * std::pow(ratio, -2.5), end.reached.time, within);
  expect_figure("origin energy", known->origin_energy * denser, end.energy({}), within);
  expect_figure("energy of element 1", known->next_energy * denser, end.energy({1, 0, 0}), within);
  expect_figure("internal energy", known->internal_energy, internal_energy(asked, end), within);
  return true;
}

/// The edge of a cube at the origin that holds all the gas that moves, and some at rest beyond.
inline int disturbed_edge(const problem& asked, const solution& end) {
  constexpr int margin = 3;
  int reach = 0;
  for (int number = 0; number < end.mesh.nodes.size(); ++number) {
    const vec3 u = end.nodes[number].u;
    // By the symmetry, the reach along z is that along any axis.
    if (dot(u, u) > 0) reach = end.mesh.nodes.locate(number)[2];
  }
  return std::min(asked.n, reach + margin);
}

/// Solves the disturbed corner of the mesh again on the CPU, and expects the rest to be as it
/// started. Returns false, having done nothing, if that would take long.
inline bool check_against_host(const problem& asked, const solution& end) {
  constexpr double most_element_cycles = 1e7;  // about two seconds of one core
  const mesh corner(disturbed_edge(asked, end));
  if (1.0 * corner.elements.size() * end.reached.cycle > most_element_cycles) return false;

  const auto tabulated = [&](const box& points, auto member) {
    const auto value_at = asked.by_number(points, member);
    std::vector<decltype(value_at(0))> values(points.size());
    for (std::size_t number = 0; number < values.size(); ++number)
      values[number] = value_at(number);
    return values;
  };
  const auto positions = tabulated(corner.nodes, &problem::position);
  const auto node_masses = tabulated(corner.nodes, &problem::node_mass);
  const auto element_masses = tabulated(corner.elements, &problem::element_mass);
  std::vector<double> nodes(field<node>::doubles_for(positions.size()));
  std::vector<double> elements(field<gas>::doubles_for(element_masses.size()));
  solution own{corner, {nodes.data(), positions.size()}, {elements.data(), element_masses.size()}};
  // A result that is wrong must not make this a long run.
  problem bounded = asked;
  if (end.reached.cycle != asked.cycles) bounded.cycles = end.reached.cycle + 1;
  solve_on_host({corner, positions.data(), node_masses.data(), element_masses.data(), own.nodes,
                 own.elements, &own.reached},
                bounded, temporaries::reuse);

  expect_figure("number of cycles", own.reached.cycle, end.reached.cycle, 0);
  expect_figure("final time", own.reached.time, end.reached.time, agreement);
  expect_fields(
      end, [&](const point& at) { return corner.elements.holds(at) ? own.energy(at) : 0; },
      [&](const point& at) {
        return corner.nodes.holds(at) ? own.node_at(at).x : asked.position(at);
      });
  return true;
}

}  // namespace detail

inline void verify(const problem& asked, const solution& end) {
  detail::check_completed(asked, end.reached);
  detail::check_symmetry(end);
  const bool known = detail::check_against_lulesh(asked, end);
  if (detail::check_against_host(asked, end) || known || asked.first_step) return;
  // What is left is a long run on a large mesh. Once a blast has formed, its heat stays the same.
  constexpr double heat_of_a_blast = 340;
  detail::expect_figure("internal energy", heat_of_a_blast, detail::internal_energy(asked, end),
                        0.1);
}

}  // namespace tare::sedov
