#pragma once

// The loop over cycles, for the CPU and for a device, with a region for each phase.

#include <concepts>
#include <cstddef>

#include <tare/profile/region.hpp>
#include <tare/support/host_memory.hpp>
#include <tare/support/text.hpp>
#include <tare/workloads/sedov/phases.hpp>
#include <tare/workloads/sedov/problem.hpp>

namespace tare::sedov {

/// Whether the temporary arrays are kept, or allocated and freed in every cycle.
enum class temporaries { reuse, fresh };

inline std::size_t strain_doubles(const mesh& shape) {
  return field<vec3>::doubles_for(shape.elements.size());
}
inline std::size_t force_doubles(const mesh& shape) {
  return field<vec3>::doubles_for(shape.force_slots());
}
inline std::size_t temporary_doubles(const mesh& shape) {
  return strain_doubles(shape) + force_doubles(shape);
}

/// Puts both temporary arrays in a block of `temporary_doubles`.
inline void keep_temporaries(arrays& run, double* block) {
  run.strain_rates = field<vec3>(block, run.mesh.elements.size());
  run.forces = field<vec3>(block + strain_doubles(run.mesh), run.mesh.force_slots());
}

/// For temporary arrays that are not among the declared buffers, which tare checks by itself.
inline void require_room_for_temporaries(const mesh& shape, std::size_t (*free_memory)()) {
  constexpr std::size_t worth_asking = 1 << 24;  // asking takes as long as a small mesh's run
  const std::size_t needed = temporary_doubles(shape) * sizeof(double);
  const std::size_t free_bytes = needed < worth_asking ? needed : free_memory();
  if (needed <= free_bytes) return;
  skip("the temporary arrays need " + text::bytes(static_cast<double>(needed)) + ", and " +
       text::bytes(static_cast<double>(free_bytes)) + " is free");
}

/// Runs the phases, or queues them.
template <class S>
concept solver = requires(const S& on, const arrays& run, const problem& asked) {
  { on.allocate(std::size_t{}) } -> std::same_as<memory>;
  on.start(run, asked);
  on.move(run);
  on.strain(run);
  on.update(run);
  { on.finished(run, int{}) } -> std::same_as<bool>;
};

template <solver Solver>
void run_cycles(const Solver& on, arrays run, const problem& asked, temporaries policy) {
  const auto renew = [&](field<vec3>& view, int count) -> memory {
    if (policy == temporaries::reuse) return nullptr;
    memory block = on.allocate(field<vec3>::doubles_for(count) * sizeof(double));
    view = field<vec3>(reinterpret_cast<double*>(block.get()), count);
    return block;
  };
  memory forces;
  memory rates;
  {
    const region phase("start");
    forces = renew(run.forces, run.mesh.force_slots());
    on.start(run, asked);
  }
  for (int cycle = 1;; ++cycle) {
    const region whole("cycle");
    {
      const region phase("move nodes");
      on.move(run);
      forces.reset();
    }
    {
      const region phase("strain rates");
      rates = renew(run.strain_rates, run.mesh.elements.size());
      on.strain(run);
    }
    {
      const region phase("update elements");
      forces = renew(run.forces, run.mesh.force_slots());
      on.update(run);
      rates.reset();
    }
    const region phase("check time");
    if (on.finished(run, cycle)) return;
  }
}

}  // namespace tare::sedov
