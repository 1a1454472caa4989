#pragma once

// The first two runs of a body, and what they tell about how to time it.

#include <algorithm>
#include <cstddef>
#include <exception>
#include <optional>
#include <string>

#include <tare/cuda/graph.hpp>
#include <tare/cupti/traced_sample.hpp>
#include <tare/measure/resident_case.hpp>
#include <tare/support/stopwatch.hpp>
#include <tare/timer/activity.hpp>
#include <tare/timer/event.hpp>

namespace tare::detail {

struct body_facts {
  double first_call = 0;   ///< wall time of the first run
  double gate_limit = 0;   ///< how long a gate should wait for the host to queue the body
  double sample_cost = 0;  ///< wall time of a run with its reset
  bool gate_held = true;
  bool strays = false;                  ///< it works on a stream that is not ordered with its own
  std::optional<std::size_t> launches;  ///< known only through CUPTI
};

/// Step 1: ungated and by the wall clock, so that module loading shows here and nowhere else.
inline body_facts first_call(const resident_case& subject) {
  subject.restore();
  subject.wait();
  const stopwatch clock;
  subject.run();
  const double queueing = clock.elapsed();
  if (subject.device != nullptr) {
    if (const cudaError_t code = cudaGetLastError(); code != cudaSuccess) {
      fail(std::string("the body's launch failed: ") + cudaGetErrorString(code));
    }
  }
  subject.wait();
  return {.first_call = clock.elapsed(), .gate_limit = std::clamp(2 * queueing, 0.01, 0.5)};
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

/// The run of step 2, whose outputs are checked. It is gated and, where CUPTI can be had, traced.
inline void checked_run(const resident_case& subject, body_facts& facts) {
  if (subject.device == nullptr) {
    const stopwatch clock;
    subject.reset();
    subject.run();
    facts.sample_cost = clock.elapsed();
    return;
  }
  std::optional<cupti::work_recorder> recorder;
  try {
    recorder.emplace();
  } catch (const cupti::error&) {
    recorder.reset();  // the timer will be `event`
  }
  const stopwatch clock;
  subject.reset();
  subject.wait();
  facts.gate_held = subject.device->behind_gate(facts.gate_limit, [&] {
    subject.run();
    subject.device->mark();
    // Work that the gate does not hold needs a moment to show itself by starting.
    for (const stopwatch pause; pause.elapsed() < 50e-6;) {
    }
  });
  subject.wait();
  facts.sample_cost = clock.elapsed();
  if (!recorder) return;
  const auto traced = cupti::trace_samples(recorder->take());
  if (traced.size() != 1) return;
  if (traced[0].launches == 0) fail("the body launched nothing");
  facts.launches = traced[0].launches;
  facts.strays = traced[0].strays;
}

/// Completes the facts where the checked run was not traced. It may run the body again.
inline void inspect_untraced(const resident_case& subject, body_facts& facts) {
  // A body that outlasts the gate waits for the device, which would be an error in a capture.
  if (subject.device != nullptr && !facts.launches && facts.gate_held) {
    inspect_by_capture(subject, facts);
  }
}

/// Events add 2 to 3 µs to a sample and CUPTI 0.3 µs to each launch in it: they are even at eight.
inline constexpr std::size_t most_traced_launches = 8;

/// A timer asked for by name is never swapped.
inline timer_choice timer_for(const timer_request& asked, const body_facts& facts) {
  const bool traced = facts.launches && (facts.strays || *facts.launches <= most_traced_launches);
  timer_choice timer =
      asked.value_or(traced ? choose_timer<activity_timer>() : choose_timer<event_timer>());
  if (facts.strays && !timer.sees_all_streams) {
    fail("the body works on another stream, which the " + timer.name +
         " timer cannot see; join that stream to the given one, or use activity or wall");
  }
  return timer;
}

}  // namespace tare::detail
