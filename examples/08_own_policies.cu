// A memory policy and a timer of one's own.
//
//   08_own_policies -t enqueue

#include <utility>
#include <vector>

#include <tare/tare.cuh>

#include "axpy.cuh"

/// Ordinary host memory, page-locked after it is allocated. It travels as `pinned` memory does.
struct registered : tare::pinned {
  static constexpr auto name = "registered";

  static tare::allocation allocate(std::size_t bytes, cudaStream_t /*stream*/) {
    const tare::memory pages = tare::pageable_memory(bytes);
    tare::check(cudaHostRegister(pages.get(), bytes, cudaHostRegisterDefault));
    const tare::memory locked(pages.get(), [pages](std::byte* data) { cudaHostUnregister(data); });
    return {.host = locked, .device = tare::device_memory(bytes), .bytes = bytes};
  }
};
static_assert(tare::memory_policy<registered>);

/// The time that the host takes to queue the work.
struct enqueue_timer {
  static constexpr auto name = "enqueue";
  static constexpr double resolution = 1e-8;
  std::vector<tare::reading> readings;

  void queue(tare::timed_work& work) {
    const tare::stopwatch clock;
    work.run();
    readings.push_back({clock.elapsed()});
  }
  std::vector<tare::reading> collect() { return std::exchange(readings, {}); }
};
static_assert(tare::timer_policy<enqueue_timer>);

TARE_REGISTER(axpy, tare::policies<tare::standard, tare::pinned, registered>).axis("n", &axpy::n);
TARE_REGISTER_TIMER(enqueue_timer);
