#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <tare/cupti/work_recorder.hpp>

namespace tare::cupti {

/// The work that one sample queued, on any stream.
struct traced_sample {
  double span = 0;  ///< first start to last end, in seconds
  double busy = 0;  ///< the part of the span in which something ran
  std::size_t launches = 0;
  bool strays = false;    ///< some of it ran on another stream, unordered with the sample's own
  bool pageable = false;  ///< some of it copied pageable memory
  /// The stream also waited for something that has no record: a host callback, a prefetch or the
  /// turns of a graph's loop. `span` then reaches from the gate's end to the mark's start.
  bool unrecorded = false;
  double summed = 0;  ///< the times of its pieces, added up
  std::uint32_t gate_correlation = 0;
  std::uint32_t mark_correlation = 0;

  /// Whether the work with this correlation id is the sample's. Ids wrap round.
  [[nodiscard]] bool queued(std::uint32_t correlation) const {
    return correlation - gate_correlation - 1 < mark_correlation - gate_correlation - 1;
  }
};

namespace detail {

/// The most that a stream idles, in all, between the gate and the first work and between the last
/// work and the mark. A Hopper card takes 2 to 5 µs, and up to 19 µs round a copy across the bus.
inline constexpr std::uint64_t longest_idle_ns = 12'000;
inline constexpr std::uint64_t longest_idle_round_copies_ns = 30'000;

/// Over pointers and with a plain function, so that both orders share one std::sort.
inline void sort_work(device_work* first, device_work* last,
                      bool (*before)(const device_work&, const device_work&)) {
  std::sort(first, last, before);
}

/// The sample's work lies between `gate` and `mark`, in one array.
inline traced_sample trace_sample(device_work& gate, device_work& mark) {
  device_work* const first = &gate + 1;
  traced_sample sample{.launches = static_cast<std::size_t>(&mark - first),
                       .gate_correlation = gate.correlation,
                       .mark_correlation = mark.correlation};
  sort_work(first, &mark,
            [](const device_work& a, const device_work& b) { return a.start_ns < b.start_ns; });
  // With no work, `first` is the mark.
  std::uint64_t reached = first->start_ns;
  std::uint64_t busy = 0;
  std::uint64_t longest_idle = longest_idle_ns;
  for (const device_work* next = first; next != &mark; ++next) {
    const device_work& piece = *next;
    busy += std::max(piece.end_ns, reached) - std::max(piece.start_ns, reached);
    reached = std::max(reached, piece.end_ns);
    sample.summed += static_cast<double>(piece.end_ns - piece.start_ns) / 1e9;
    const bool outside = piece.start_ns < gate.end_ns || piece.end_ns > mark.end_ns;
    sample.strays = sample.strays || (piece.stream != gate.stream && outside);
    sample.pageable = sample.pageable || piece.what == device_work::kind::pageable_copy;
    if (piece.what != device_work::kind::other) longest_idle = longest_idle_round_copies_ns;
  }
  const std::uint64_t recorded = reached - first->start_ns;
  const std::uint64_t whole =
      std::max(reached, mark.start_ns) - std::min(first->start_ns, gate.end_ns);
  sample.unrecorded = whole > recorded + longest_idle;
  sample.span = static_cast<double>(sample.unrecorded ? whole : recorded) / 1e9;
  sample.busy = static_cast<double>(busy) / 1e9;
  return sample;
}

}  // namespace detail

/// A sample's work is what was queued between a gate and the next mark. Correlation ids follow the
/// host's calls, so they tell that whichever stream the work took and whenever it ran.
inline std::vector<traced_sample> trace_samples(std::vector<device_work> work) {
  detail::sort_work(
      work.data(), work.data() + work.size(), [](const device_work& a, const device_work& b) {
        return static_cast<std::int32_t>(a.correlation - b.correlation) < 0;  // ids wrap round
      });
  std::vector<traced_sample> samples;
  device_work* gate = nullptr;
  for (auto& piece : work) {
    if (piece.what == device_work::kind::gate) gate = &piece;
    if (piece.what != device_work::kind::mark || gate == nullptr) continue;
    samples.push_back(detail::trace_sample(*gate, piece));
    gate = nullptr;
  }
  return samples;
}

}  // namespace tare::cupti
