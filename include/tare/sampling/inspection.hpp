#pragma once

// The first runs of a body on a GPU, and what they tell about how to time it.

#include <algorithm>
#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include <tare/cuda/graph.hpp>
#include <tare/cupti/blocking_calls.hpp>
#include <tare/cupti/traced_sample.hpp>
#include <tare/sampling/kernel_list.hpp>
#include <tare/sampling/resident_case.hpp>
#include <tare/support/stopwatch.hpp>
#include <tare/timer/activity.hpp>
#include <tare/timer/event.hpp>
#include <tare/timer/wall.hpp>

namespace tare::detail {

/// What decides how a body is timed.
struct body_facts {
  double first_call = 0;  ///< wall time of the first run
  /// How long a gate should wait for the host to queue the body; 0 if it cannot be gated.
  double gate_limit = 0;
  double sample_cost = 0;   ///< wall time of a run with its reset and its check
  bool blocks = false;      ///< it makes the host wait, allocates, or copies pageable memory
  bool strays = false;      ///< it works on a stream that is not ordered with its own
  bool unrecorded = false;  ///< its stream waits for something of which CUPTI has no record
  // These are known only through CUPTI.
  std::optional<std::size_t> launches;
  std::optional<double> busy;
  std::optional<double> first_busy;  ///< in the first run
  std::vector<kernel_facts> kernels{};
};

/// Records one run between a gate and a mark, if CUPTI can be had.
class run_tracer {
 public:
  /// `launches`, if given, gets each launch of a kernel.
  explicit run_tracer(bool wanted, std::vector<cupti::kernel_launch>* launches = nullptr) {
    try {
      if (wanted) recorder_.emplace(launches);
    } catch (const cupti::error&) {
      recorder_.reset();
    }
  }

  [[nodiscard]] bool active() const { return recorder_.has_value(); }

  /// Call it once the device has been waited for.
  std::optional<cupti::traced_sample> take() {
    if (!recorder_) return std::nullopt;
    const auto traced = cupti::trace_samples(recorder_->take());
    return traced.size() == 1 ? std::optional(traced[0]) : std::nullopt;
  }

 private:
  std::optional<cupti::work_recorder> recorder_;
};

/// The first run: ungated and by the wall clock, so that module loading shows here and nowhere
/// else. It is traced only where the body may keep data, since tracing lengthens the loading.
inline body_facts first_call(const resident_case& subject) {
  run_tracer tracer(subject.keeps_data);
  subject.reset();
  subject.device->behind_gate(0, [] {});
  subject.wait();
  const stopwatch clock;
  subject.run();
  const double queueing = clock.elapsed();
  if (const cudaError_t code = cudaGetLastError(); code != cudaSuccess) {
    throw cuda_error(code, std::string("the body's launch failed: ") + cudaGetErrorString(code));
  }
  subject.wait();
  body_facts facts{.first_call = clock.elapsed(),
                   .gate_limit = std::clamp(2 * queueing, 0.01, 0.5)};
  subject.device->mark();
  subject.wait();
  if (const auto traced = tracer.take()) facts.first_busy = traced->busy;
  return facts;
}

/// For when CUPTI cannot say what the body did. A capture shows whether it uses its stream at all,
/// and whatever still runs during the capture is on another.
inline void inspect_by_capture(const resident_case& subject, body_facts& facts) {
  constexpr double longest_idle_wait = 50e-6;
  std::size_t nodes = 0;
  const auto strays = [&] {
    nodes = node_count(capture(subject.device->stream(), subject.run));
    const stopwatch clock;
    subject.wait();
    return clock.elapsed() > longest_idle_wait;
  };
  try {
    // Three times, because the host may just have been held up.
    int seen = 0;
    while (seen < 3 && strays()) ++seen;
    facts.strays = seen == 3;
  } catch (const std::exception&) {
    forget(cudaGetLastError());
    return;  // a body that cannot be captured is doing something with the stream
  }
  if (nodes == 0 && !facts.strays)
    fail("the body launched nothing on the stream that it was given");
}

/// One checked run, gated and traced.
inline void observe_run(const resident_case& subject, body_facts& facts) {
  gpu& device = *subject.device;
  std::vector<cupti::kernel_launch> launches;
  cupti::launched_functions functions;
  run_tracer tracer(true, &launches);
  const stopwatch clock;
  subject.reset();
  subject.wait();
  bool called = false;
  const bool held = device.behind_gate(facts.gate_limit, [&] {
    if (subject.waits) subject.wait();  // or its work on another stream could overtake the gate
    std::optional<cupti::blocking_call_watch> watch;
    if (tracer.active()) watch.emplace([&] { called = true, device.open_gate(); }, functions);
    subject.run();
    device.mark();
    // Work that the gate does not hold needs a moment to show itself by starting.
    spin_for(50e-6);
  });
  subject.wait();
  subject.check();
  facts.sample_cost = clock.elapsed();
  facts.blocks = called || !held;
  const auto traced = tracer.take();
  if (!traced) return;
  facts.launches = traced->launches;
  facts.busy = traced->busy;
  facts.strays = traced->strays;
  facts.blocks = facts.blocks || traced->pageable;
  facts.unrecorded = traced->unrecorded;
  facts.kernels = list_kernels(launches, *traced, functions, occupancy_properties(device.info()));
}

/// Completes the facts of the first call from more runs.
inline void inspect(const resident_case& subject, body_facts& facts) {
  if (subject.waits) facts.gate_limit = 0;
  observe_run(subject, facts);
  if (subject.waits) return;
  // Once may be a module that loads late, or a host that was held up.
  if (facts.blocks || facts.unrecorded) observe_run(subject, facts);
  if (facts.launches == 0U && (facts.blocks || !facts.unrecorded))
    fail("the body launched nothing");
  // A body that waits for the device would be an error in a capture.
  if (!facts.launches && !facts.blocks && !subject.needs_reset) inspect_by_capture(subject, facts);
  if (facts.blocks || facts.strays) facts.gate_limit = 0;
}

/// Events add 2 to 3 µs to a sample and CUPTI 0.3 µs to each launch in it: they are even at eight,
/// so the change from one to the other makes no step.
inline constexpr std::size_t most_traced_launches = 8;

inline timer_choice best_timer(const body_facts& facts) {
  if (facts.blocks) return choose_timer<wall_timer>();
  const bool few = facts.launches && *facts.launches <= most_traced_launches && !facts.unrecorded;
  return few || (facts.launches && facts.strays) ? choose_timer<activity_timer>()
                                                 : choose_timer<event_timer>();
}

/// A timer asked for by name is never swapped.
inline timer_choice timer_for(const timer_request& asked, const body_facts& facts) {
  timer_choice timer = asked.value_or(best_timer(facts));
  if (facts.strays && !timer.sees_all_streams) {
    fail("the body works on another stream, which the " + timer.name +
         " timer cannot see; join that stream to the given one, or use activity or wall");
  }
  return timer;
}

}  // namespace tare::detail
