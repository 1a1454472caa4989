#pragma once

// The phases as kernels: one for each, and one that runs all the cycles.

#include <cooperative_groups.h>

#include <tare/workloads/sedov/phases.hpp>

namespace tare::sedov {

inline constexpr int block_threads = brick_elements().size();

// Blocks on a multiprocessor. The update needs the 168 registers that three leave it: with 128 it
// spills, and takes a sixth longer. The other two phases wait for memory.
inline constexpr int resident_update_blocks = 3;
inline constexpr int resident_light_blocks = 6;

namespace detail {

inline constexpr int warp_threads = 32;
inline constexpr int brick_slots = brick_nodes().size();

__device__ inline void strain_brick(const arrays& run, int brick) {
  const point at = run.mesh.origin_of(brick) + brick_elements().locate(threadIdx.x);
  if (run.mesh.elements.holds(at)) strain_element(run, at);
}

/// Sums the block's corner forces at their nodes, one corner at a time, into the brick's slots.
__device__ inline void store_forces(const arrays& run, int brick, const corners& forces) {
  __shared__ double storage[field<vec3>::doubles_for(brick_slots)];
  const field<vec3> sums(storage, brick_slots);
  const point within = brick_elements().locate(threadIdx.x);
#pragma unroll
  for (int corner = 0; corner < 8; ++corner) {
    // The first corner to reach a node has nothing to add to.
    bool first = true;
    for (int axis = 0; axis < 3; ++axis) {
      first &= offset_of(corner)[axis] == 0 || within[axis] + 1 == brick_elements().extent[axis];
    }
    const int slot = brick_nodes().number(within + offset_of(corner));
    sums.store(slot, first ? forces[corner] : sums[slot] + forces[corner]);
    // Two corners that differ only in x meet at nodes of one row, and a row is in one warp.
    static_assert(warp_threads % brick_elements().extent[0] == 0);
    corner % 2 == 0 ? __syncwarp() : __syncthreads();
  }
  for (int slot = static_cast<int>(threadIdx.x); slot < brick_slots; slot += block_threads) {
    run.forces.store(brick * brick_slots + slot, sums[slot]);
  }
}

__device__ inline pace fastest_in_warp(pace own) {
  for (int apart = warp_threads / 2; apart > 0; apart /= 2) {
    own = faster(own, {__shfl_xor_sync(~0U, own.signal_squared, apart),
                       __shfl_xor_sync(~0U, own.dilatation, apart)});
  }
  return own;
}

/// Doubles that are not negative are in the order of their bits.
__device__ inline void raise_to(double& shared, double value) {
  atomicMax(reinterpret_cast<long long*>(&shared), __double_as_longlong(value));
}

__device__ inline void update_brick(const arrays& run, int brick, const progress& now) {
  constexpr int warps = block_threads / warp_threads;
  __shared__ pace of_warp[warps];
  const point origin = run.mesh.origin_of(brick);
  const point at = origin + brick_elements().locate(threadIdx.x);
  const bool inside = run.mesh.elements.holds(at);
  // No load waits behind a branch: a thread past the mesh reads an element too, and drops it.
  const double step = now.step;
  const bool halted = now.halted;
  const element_inputs inputs = read_element(run, inside ? at : origin);
  element_update update{};
  if (inside && !halted) update = update_element(run, at, inputs, step);
  if (update.fault != fault::none) {
    atomicMax(&run.progress->fault, encode(update.fault, run.mesh.elements.number(at)));
  }

  // The barriers of the forces serve the rates too.
  const pace fastest = fastest_in_warp(update.rates);
  if (threadIdx.x % warp_threads == 0) of_warp[threadIdx.x / warp_threads] = fastest;
  store_forces(run, brick, update.forces);
  if (threadIdx.x == 0) {
    pace all = of_warp[0];
    for (int warp = 1; warp < warps; ++warp) all = faster(all, of_warp[warp]);
    raise_to(run.progress->fastest.signal_squared, all.signal_squared);
    raise_to(run.progress->fastest.dilatation, all.dilatation);
  }
}

__device__ inline int thread_number() {
  return static_cast<int>(blockIdx.x * block_threads + threadIdx.x);
}

}  // namespace detail

static __global__ void start_kernel(arrays run, progress first, double blast_energy) {
  const int number = detail::thread_number();
  if (number == 0) *run.progress = first;
  if (number < run.mesh.force_slots()) start_at(run, number, blast_energy);
}

// Every thread of the first phase works the step out for itself. The record moves on in the second
// phase, the only one that does not read it.

static __global__ void __launch_bounds__(block_threads, resident_light_blocks)
    move_kernel(arrays run) {
  const progress next = advanced(*run.progress);
  const int number = detail::thread_number();
  if (!next.halted && number < run.mesh.nodes.size()) move_node(run, number, next.step);
}

static __global__ void __launch_bounds__(block_threads, resident_light_blocks)
    strain_kernel(arrays run) {
  if (detail::thread_number() == 0) *run.progress = advanced(*run.progress);
  // Backwards, so that it starts on the nodes that the first phase left in L2.
  detail::strain_brick(run, static_cast<int>(gridDim.x - 1 - blockIdx.x));
}

static __global__ void __launch_bounds__(block_threads, resident_update_blocks)
    update_kernel(arrays run) {
  detail::update_brick(run, static_cast<int>(blockIdx.x), *run.progress);
}

/// For a cooperative launch. A barrier across the grid takes the place of each launch.
static __global__ void __launch_bounds__(block_threads, resident_update_blocks)
    cycles_kernel(arrays run) {
  const auto grid = cooperative_groups::this_grid();
  const int blocks = static_cast<int>(gridDim.x);
  for (progress next = advanced(*run.progress); !next.halted; next = advanced(*run.progress)) {
    for (int number = detail::thread_number(); number < run.mesh.nodes.size();
         number += blocks * block_threads) {
      move_node(run, number, next.step);
    }
    grid.sync();
    if (detail::thread_number() == 0) *run.progress = next;
    for (int brick = static_cast<int>(blockIdx.x); brick < run.mesh.bricks.size();
         brick += blocks) {
      detail::strain_brick(run, brick);
    }
    grid.sync();
    for (int brick = static_cast<int>(blockIdx.x); brick < run.mesh.bricks.size();
         brick += blocks) {
      detail::update_brick(run, brick, next);
      __syncthreads();  // the next brick uses the same shared memory
    }
    grid.sync();
  }
}

static __global__ void report_kernel(const progress* from, progress* to) { *to = *from; }

}  // namespace tare::sedov
