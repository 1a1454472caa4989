#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <tare/cupti/work_recorder.hpp>

namespace tare::cupti {

/// The work that one sample queued, on any stream.
struct traced_sample {
  double span = 0;  ///< first start to last end, in seconds
  double busy = 0;  ///< the part of the span in which something ran
  std::size_t launches = 0;
  bool strays = false;  ///< some of it ran on another stream, unordered with the sample's own
};

namespace detail {

inline traced_sample trace_sample(const device_work& gate, std::span<device_work> work,
                                  const device_work& mark) {
  traced_sample sample{.launches = work.size()};
  if (work.empty()) return sample;
  std::sort(work.begin(), work.end(),
            [](const device_work& a, const device_work& b) { return a.start_ns < b.start_ns; });
  std::uint64_t reached = work.front().start_ns;
  std::uint64_t busy = 0;
  for (const auto& piece : work) {
    busy += std::max(piece.end_ns, reached) - std::max(piece.start_ns, reached);
    reached = std::max(reached, piece.end_ns);
    const bool outside = piece.start_ns < gate.end_ns || piece.end_ns > mark.end_ns;
    sample.strays = sample.strays || (piece.stream != gate.stream && outside);
  }
  sample.span = static_cast<double>(reached - work.front().start_ns) / 1e9;
  sample.busy = static_cast<double>(busy) / 1e9;
  return sample;
}

}  // namespace detail

/// A sample's work is what was queued between a gate and the next mark. Correlation ids follow the
/// host's calls, so they tell that whichever stream the work took and whenever it ran.
inline std::vector<traced_sample> trace_samples(std::vector<device_work> work) {
  std::sort(work.begin(), work.end(), [](const device_work& a, const device_work& b) {
    return static_cast<std::int32_t>(a.correlation - b.correlation) < 0;  // ids wrap round
  });
  std::vector<traced_sample> samples;
  device_work* gate = nullptr;
  for (auto& piece : work) {
    if (piece.what == device_work::kind::gate) gate = &piece;
    if (piece.what != device_work::kind::mark || gate == nullptr) continue;
    samples.push_back(detail::trace_sample(*gate, {gate + 1, &piece}, piece));
    gate = nullptr;
  }
  return samples;
}

}  // namespace tare::cupti
