#pragma once

// The typed ways in: `benchmark<Workload, Memory, Timer>` and `measure` for a lambda.

#include <concepts>
#include <functional>
#include <string>
#include <utility>

#include <tare/measure/compiled_code.cuh>
#include <tare/memory/standard.hpp>
#include <tare/result/settings.hpp>
#include <tare/timer/policy.hpp>

// nvcc reads each file again for the device, which has no use for the measuring code.
#ifndef __CUDA_ARCH__
#include <tare/measure/case_run.hpp>
#endif

namespace tare {

/// A workload under a memory policy and a timer, on the current device.
template <workload Workload, memory_policy Memory = standard, timer_or_auto Timer = auto_timer>
struct benchmark {
  tare::settings settings{};

  /// A case that is skipped or fails says so in its result.
  [[nodiscard]] case_result run(Workload subject = {}) const {
    detail::job_of<Workload> job(std::move(subject), detail::compiled_code_of<Workload>());
#ifdef __CUDA_ARCH__
    return {};
#else
    detail::session session;
    return detail::measure_case(
        session, {job, detail::choose_memory<Memory>(), detail::request_timer<Timer>(), settings},
        {.workload = std::string(Workload::name)});
#endif
  }
};

/// Something that queues work on the stream that it is given.
template <class F>
concept stream_work = std::invocable<F&, cudaStream_t>;

/// What puts the data back between samples. It may take the stream.
template <class F>
concept reset_work = stream_work<F> || std::invocable<F&>;

/// Times `body(stream)`. `reset` runs before every call of it, untimed.
template <timer_or_auto Timer = auto_timer, stream_work Body, reset_work Reset>
[[nodiscard]] case_result measure(Body&& body, Reset&& reset, const settings& asked = {}) {
  [[maybe_unused]] const std::function<void(cudaStream_t)> put_back =
      [&]([[maybe_unused]] cudaStream_t stream) {
        if constexpr (stream_work<Reset>) {
          reset(stream);
        } else {
          // Work that names no stream may be on any.
          check(cudaDeviceSynchronize());
          reset();
          check(cudaDeviceSynchronize());
        }
      };
  [[maybe_unused]] const std::function<void(cudaStream_t)> queue = [&](cudaStream_t stream) {
    body(stream);
  };
  [[maybe_unused]] const detail::compiled_code code = detail::code_of_this_file();
#ifdef __CUDA_ARCH__
  return {};
#else
  return detail::measure_body(code, queue, put_back, detail::request_timer<Timer>(), asked);
#endif
}

/// Times `body(stream)`.
template <timer_or_auto Timer = auto_timer, stream_work Body>
[[nodiscard]] case_result measure(Body&& body, const settings& asked = {}) {
  return measure<Timer>(std::forward<Body>(body), [](cudaStream_t) {}, asked);
}

}  // namespace tare
