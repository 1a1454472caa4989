#pragma once

// What a suite tells `state::exec` about a body.

namespace tare::front {

enum exec_flag : unsigned { waits = 1U, own_timer = 2U, gpu_only = 4U, cpu_only = 8U };

/// A set of `exec_flag`s as a type, since a body with a timer has another signature.
template <unsigned Flags>
struct exec_tags {};

template <unsigned First, unsigned Second>
constexpr exec_tags<First | Second> operator|(exec_tags<First> /*first*/,
                                              exec_tags<Second> /*second*/) {
  return {};
}

/// The second argument of a body with `exec_tag::timer`. Each run calls `start` and then `stop`,
/// once, and only what lies between them is timed.
class body_timer {
 public:
  body_timer() = default;
  body_timer(const body_timer&) = delete;
  body_timer& operator=(const body_timer&) = delete;
  virtual ~body_timer() = default;

  virtual void start() = 0;
  virtual void stop() = 0;
};

}  // namespace tare::front

/// Join them with `|`.
namespace nvbench::exec_tag {

inline constexpr tare::front::exec_tags<0> none;
/// The body waits for the device, so it is timed as its caller feels it.
inline constexpr tare::front::exec_tags<tare::front::waits> sync;
/// The body takes a timer, and marks the part that is timed.
inline constexpr tare::front::exec_tags<tare::front::own_timer> timer;
/// Changes nothing, since tare has no batch pass.
inline constexpr tare::front::exec_tags<0> no_batch;
/// The benchmark is not `set_is_cpu_only(true)`.
inline constexpr tare::front::exec_tags<tare::front::gpu_only> gpu;
/// The benchmark is `set_is_cpu_only(true)`.
inline constexpr tare::front::exec_tags<tare::front::cpu_only> no_gpu;

}  // namespace nvbench::exec_tag
