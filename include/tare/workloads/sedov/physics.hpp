#pragma once

// The physics of one node and of one element. `x` and `u` are positions and velocities. The
// reference density is 1, so an element's mass is its initial volume. No formula is left out where
// the gas is at rest.

#include <tare/workloads/sedov/geometry.hpp>

namespace tare::sedov {

/// Keeps a quotient finite where nothing moves.
inline constexpr double division_guard = 1e-36;

/// Velocities, energies, pressures and viscosities below 1e-7 count as zero.
__host__ __device__ inline double cut(double value) { return std::abs(value) < 1e-7 ? 0 : value; }

struct node {
  vec3 x;
  vec3 u;
};

__host__ __device__ inline node moved(node it, const vec3& acceleration, double step) {
  for (int axis = 0; axis < 3; ++axis) it.u[axis] = cut(it.u[axis] + step * acceleration[axis]);
  return {it.x + step * it.u, it.u};
}

// Kinematics

/// w_α = 8 C_α · u_α / V
__host__ __device__ inline vec3 strain_rates(const modes& x, const modes& u) {
  const double scale = 8 * inverse(volume(x) + division_guard);
  vec3 rates{};
  for (int axis = 0; axis < 3; ++axis) rates[axis] = scale * dot(cofactor(x, axis), u[1 << axis]);
  return rates;
}

/// θ = Σ u_α · C_α / D, at the positions of half a step ago.
__host__ __device__ inline double divergence(modes x, const modes& u, double step) {
  for (int axis = 0; axis < 3; ++axis) x[1 << axis] = x[1 << axis] - step / 2 * u[1 << axis];
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) sum += dot(u[1 << axis], cofactor(x, axis));
  return sum * inverse(jacobian(x));
}

// Artificial viscosity

/// φ, from one direction's strain rate in an element and in its two neighbours. It is 1 where the
/// flow is smooth and 0 at a shock.
__host__ __device__ inline double limiter(double low, double own, double high) {
  const double scale = inverse(own + division_guard);
  const double below = low * scale;
  const double above = high * scale;
  return lesser(greater(lesser((below + above) / 2, 2 * lesser(below, above)), 0), 1);
}

/// An element's strain rates, and the limiter of each.
struct limited_strain {
  vec3 rates;
  vec3 limiters;
};

/// q = c Q_L + Q_Q
struct viscosity {
  double linear;
  double quadratic;
};

/// From the jump in velocity across the element's width ℓ_α = V / 4|C_α|, where it is compressed.
__host__ __device__ inline viscosity shock_viscosity(const modes& x, const limited_strain& strain,
                                                     double density) {
  viscosity sum{};
  for (int axis = 0; axis < 3; ++axis) {
    const vec3 section = cofactor(x, axis);
    const double width =
        volume(x) * inverse_square_root(16 * dot(section, section) + division_guard);
    const double jump = lesser(strain.rates[axis] * width, 0);
    const double smooth = strain.limiters[axis];
    sum.linear += jump * (1 - smooth);
    sum.quadratic += jump * jump * (1 - smooth * smooth);
  }
  return {-0.5 * density * sum.linear, 2.0 / 3 * density * sum.quadratic};
}

// Equation of state

/// What an element keeps from one cycle to the next.
struct gas {
  double energy;           ///< e, for a unit of initial volume
  double stress;           ///< Π = p + q
  double relative_volume;  ///< v = V / V₀
};

struct response {
  double pressure;
  double sound_speed;
  double viscosity;

  [[nodiscard]] __host__ __device__ double stress() const { return pressure + viscosity; }
};

/// An ideal gas with an adiabatic index of 5/3.
__host__ __device__ inline response equation_of_state(double energy, double relative_volume,
                                                      const viscosity& shock) {
  constexpr double least_speed_squared = 1.111111e-37;
  const double pressure = greater(cut(2.0 / 3 * inverse(relative_volume) * energy), 0);
  const double speed_squared = 2.0 / 3 * (energy + relative_volume * pressure);
  const double speed = square_root(greater(speed_squared, least_speed_squared));
  return {pressure, speed, speed * shock.linear + shock.quadratic};
}

/// Integrates de = −Π dv up to the volume `v`, by a third-order Runge-Kutta scheme.
__host__ __device__ inline double energy_after(const gas& old, double v, const viscosity& shock) {
  constexpr double least_energy = -1e15;
  const double change = v - old.relative_volume;
  const double half = greater(old.energy - change / 2 * old.stress, least_energy);
  const double half_stress = equation_of_state(half, v - change / 2, shock).stress();
  const double guess =
      greater(cut(half + change / 2 * (3 * old.stress - 4 * half_stress)), least_energy);
  const double end_stress = equation_of_state(guess, v, shock).stress();
  const double correction = 1.0 / 6 * change * (7 * old.stress - 8 * half_stress + end_stress);
  return greater(cut(guess - correction), least_energy);
}

// Forces

/// The modes of the Flanagan-Belytschko force, over minus its damping. It opposes each hourglass
/// velocity h_S = u_S − L x_S that the mean velocity gradient L does not explain, and gives up
/// through G what would act on a linear flow.
__host__ __device__ inline modes hourglass_resistance(const modes& x, const modes& u,
                                                      double inverse_volume) {
  const modes gradient = volume_gradient(x);
  mat3 flow{};
  for (int set = 1; set < 7; ++set) flow.add_outer(u[set], gradient[set]);
  flow = 8 * inverse_volume * flow;

  modes resistance{};
  mat3 moment{};
  unrolled<8>([&](int set) {
    if (!is_hourglass(set)) return;
    resistance[set] = u[set] - flow * x[set];
    moment.add_outer(resistance[set], x[set]);
  });
  moment = 8 * inverse_volume * moment;
  for (int set = 1; set < 7; ++set) resistance[set] = resistance[set] - moment * gradient[set];
  return resistance;
}

/// F = Π B, less the hourglass resistance at a damping of 0.24 c m / V^⅓.
__host__ __device__ inline corners corner_forces(const modes& x, const modes& u, const gas& state,
                                                 double sound_speed, double mass) {
  const double stored_volume = mass * state.relative_volume;
  const double damping = 0.24 * sound_speed * mass * inverse_cube_root(stored_volume);
  modes force = hourglass_resistance(x, u, inverse(stored_volume));
  for (int set = 1; set < 8; ++set) force[set] = -damping * force[set];
  for (int axis = 0; axis < 3; ++axis) {
    force[1 << axis] = force[1 << axis] + state.stress * corner_normal(x, axis);
  }
  return corners_of(force);
}

// One element's cycle

/// The rates that limit the next step. Both are 0 for an element that keeps its volume.
struct pace {
  double signal_squared;  ///< (c / L)² + 256 min(θ, 0)², where L is V over the largest face
  double dilatation;      ///< |θ|

  bool operator==(const pace&) const = default;
};

__host__ __device__ inline pace faster(const pace& a, const pace& b) {
  return {greater(a.signal_squared, b.signal_squared), greater(a.dilatation, b.dilatation)};
}

__host__ __device__ inline pace pace_of(const modes& x, double sound_speed, double theta) {
  const double transit = sound_speed * inverse(volume(x));
  const double squeeze = lesser(theta, 0);
  const double signal = transit * transit * largest_area_squared(x) + 256 * squeeze * squeeze;
  return {theta != 0 ? signal : 0, std::abs(theta)};
}

/// What ends a run early.
enum class fault : unsigned { none, runaway, inverted };

struct element_update {
  gas state;
  pace rates;
  sedov::fault fault;
  corners forces;  ///< for the next cycle
};

/// From the nodes at the end of a step.
__host__ __device__ inline element_update updated(const modes& x, const modes& u, const gas& old,
                                                  const limited_strain& strain, double mass,
                                                  double step) {
  const double v = volume(x) * inverse(mass);
  const double theta = divergence(x, u, step);
  const bool expands = theta > 0 || v > old.relative_volume;
  const viscosity shock = shock_viscosity(x, strain, expands ? 0 : inverse(v));
  const double energy = energy_after(old, v, shock);
  const response now = equation_of_state(energy, v, shock);
  const gas state{energy, now.pressure + cut(now.viscosity), std::abs(v - 1) < 1e-10 ? 1 : v};

  fault found = now.viscosity <= 1e12 && v >= 1e-9 && v <= 1e9 ? fault::none : fault::runaway;
  if (v <= 0 || jacobian(x) <= 0) found = fault::inverted;
  return {state, pace_of(x, now.sound_speed, theta), found,
          corner_forces(x, u, state, now.sound_speed, mass)};
}

}  // namespace tare::sedov
