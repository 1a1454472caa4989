#pragma once

// What each phase of a cycle does to one node or one element. The CPU loops over these functions,
// and the kernels give each call a thread.

#include <tare/workloads/sedov/mesh.hpp>
#include <tare/workloads/sedov/time_step.hpp>

namespace tare::sedov {

/// Where a run's arrays are.
struct arrays {
  sedov::mesh mesh;
  const vec3* first_positions;
  const double* node_masses;
  const double* element_masses;
  field<node> nodes;
  field<gas> elements;
  sedov::progress* progress;
  field<vec3> strain_rates{};  ///< temporary: from the second phase to the third
  field<vec3> forces{};        ///< temporary: from the third phase to the next cycle's first
};

/// Sets the node, the element and the force slot of one number, where there are such. There are
/// more slots than either. The pressure starts at zero, even where the energy is.
__host__ __device__ inline void start_at(const arrays& run, int number, double blast_energy) {
  run.forces.store(number, {});
  if (number < run.mesh.nodes.size()) run.nodes.store(number, {run.first_positions[number], {}});
  if (number < run.mesh.elements.size()) {
    run.elements.store(number, {number == 0 ? blast_energy : 0, 0, 1});
  }
}

/// The force from the brick on one side of a node. `side` is the set of directions in which that
/// is the brick below, which only a node on the face between the two has.
__host__ __device__ inline vec3 force_from(const arrays& run, const point& at, int side) {
  point brick{};
  point within{};
  bool touches = true;
  for (int axis = 0; axis < 3; ++axis) {
    const int edge = brick_elements().extent[axis];
    brick[axis] = static_cast<int>(static_cast<unsigned>(at[axis]) / edge) - offset_of(side)[axis];
    within[axis] = at[axis] - brick[axis] * edge;
    touches &=
        brick[axis] >= 0 && brick[axis] < run.mesh.bricks.extent[axis] && within[axis] <= edge;
  }
  if (!touches) return {};
  const int first_slot = run.mesh.bricks.number(brick) * brick_nodes().size();
  return run.forces[first_slot + brick_nodes().number(within)];
}

/// Phase 1. The forces are gathered in a fixed order. The planes through the origin are mirrors.
__host__ __device__ inline void move_node(const arrays& run, int number, double step) {
  const point at = run.mesh.nodes.locate(number);
  const node old = run.nodes[number];
  const double mass = run.node_masses[number];
  vec3 shares[8];
  unrolled<8>([&](int side) { shares[side] = force_from(run, at, side); });
  vec3 force = shares[0];
  for (int side = 1; side < 8; ++side) force = force + shares[side];
  for (int axis = 0; axis < 3; ++axis) force[axis] = at[axis] == 0 ? 0 : force[axis];
  run.nodes.store(number, moved(old, inverse(mass) * force, step));
}

/// The modes of an element's positions and velocities.
struct motion {
  modes x;
  modes u;
};

__host__ __device__ inline motion motion_of(const arrays& run, const point& element) {
  corners x{};
  corners u{};
  const box& nodes = run.mesh.nodes;
  unrolled<8>([&](int corner) {
    const node it = run.nodes[nodes.number(element) + nodes.number(offset_of(corner))];
    x[corner] = it.x;
    u[corner] = it.u;
  });
  return {modes_of(x), modes_of(u)};
}

/// Phase 2.
__host__ __device__ inline void strain_element(const arrays& run, const point& at) {
  const motion now = motion_of(run, at);
  run.strain_rates.store(run.mesh.elements.number(at), strain_rates(now.x, now.u));
}

/// The strain rate beyond a mirror is the element's own, and beyond a free face it is zero.
__host__ __device__ inline limited_strain strain_of(const arrays& run, const point& at) {
  const box& elements = run.mesh.elements;
  const int number = elements.number(at);
  const vec3 own = run.strain_rates[number];
  vec3 limiters{};
  for (int axis = 0; axis < 3; ++axis) {
    const int stride = elements.number(offset_of(1 << axis));
    const bool outermost = at[axis] + 1 == elements.extent[axis];
    const double low = run.strain_rates.member(axis, at[axis] == 0 ? number : number - stride);
    const double high = run.strain_rates.member(axis, outermost ? number : number + stride);
    limiters[axis] = limiter(low, own[axis], outermost ? 0 : high);
  }
  return {own, limiters};
}

/// All that phase 3 reads. It is a step of its own, so that a kernel can start every load at once.
struct element_inputs {
  gas state;
  double mass;
  limited_strain strain;
  motion now;
};

__host__ __device__ inline element_inputs read_element(const arrays& run, const point& at) {
  const int number = run.mesh.elements.number(at);
  const motion now = motion_of(run, at);
  return {run.elements[number], run.element_masses[number], strain_of(run, at), now};
}

/// Phase 3. The caller sums the forces over the brick, and merges the rest into the progress.
__host__ __device__ inline element_update update_element(const arrays& run, const point& at,
                                                         const element_inputs& in, double step) {
  const element_update update = updated(in.now.x, in.now.u, in.state, in.strain, in.mass, step);
  run.elements.store(run.mesh.elements.number(at), update.state);
  return update;
}

}  // namespace tare::sedov
