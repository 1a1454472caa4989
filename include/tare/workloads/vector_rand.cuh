#pragma once

#include <cstddef>
#include <tuple>

#include <tare/workloads/transfer/recurrence.cuh>
#include <tare/workloads/transfer/shuffle.hpp>

namespace tare::workloads {

namespace detail {

struct scattered_job : recurrence_step {
  /// A tile is then the default window, whose lines only one SM brings into its L1.
  static constexpr unsigned most_threads = 256;
  static constexpr unsigned quads = 4;

  const float* in;
  span<float> out;
  std::size_t window;

  template <staging Staging>
  __device__ void stage(float* slot, std::size_t first, unsigned count) const {
    // All addresses come first: a load among the loops that find them would wait for its data.
    const float* from[4 * quads];
    window_shuffle shuffle(first, window, out.size());
#pragma unroll
    for (unsigned turn = 0; turn < 4 * quads; ++turn) {
      const std::size_t index = first + min(turn * most_threads + threadIdx.x, count - 1);
      if (!shuffle.reaches(index)) shuffle = {index, window, out.size()};
      from[turn] = in + shuffle(index);
    }
#pragma unroll
    for (unsigned turn = 0; turn < 4 * quads; ++turn) {
      tare::stage<Staging>(slot + turn * most_threads + threadIdx.x, from[turn]);
    }
  }
};

}  // namespace detail

/// out[i] is vector_seq's recurrence on in[p(i)], where p shuffles each run of `window` elements.
struct vector_rand : detail::recurrence {
  static constexpr auto name = "vector_rand";

  std::size_t window = 4096;  ///< one longer than `n` shuffles the whole vector

  void prepare() const {
    recurrence::prepare();
    if (window == 0) throw input_error("the window must be at least 1");
  }
  [[nodiscard]] auto buffers() const {
    return std::tuple{in<float>(n),
                      out<float>(n).named("out").within(detail::repeat_tolerance(repeats))};
  }

  template <staging Staging>
  void run(staged_launch<Staging> launch, span<const float> from, span<float> to) const {
    const detail::scattered_job job{.in = from.data(), .out = to, .window = window};
    detail::launch_repeat(launch, job, repeats);
  }
  void reference(span<const float> from, span<float> to) const {
    detail::repeat_on_host<detail::scattered_job>(
        to, repeats, [&](std::size_t i) { return from[detail::window_shuffle(i, window, n)(i)]; });
  }
};

}  // namespace tare::workloads
