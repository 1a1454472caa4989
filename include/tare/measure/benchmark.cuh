#pragma once

// The typed ways in: `benchmark<Workload, Memory, Timer>` and `measure` for a lambda.

#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include <tare/measure/compiled_code.cuh>
#include <tare/memory/standard.hpp>
#include <tare/result/settings.hpp>
#include <tare/timer/policy.hpp>

// nvcc reads each file again for the device, which has no use for the measuring code.
#ifndef __CUDA_ARCH__
#include <tare/measure/body_case.hpp>
#include <tare/measure/workload_case.hpp>
#endif

namespace tare {

/// A workload under a memory policy and a timer, on the current device.
template <workload Workload, memory_policy Memory = standard, timer_or_auto Timer = auto_timer>
struct benchmark {
  tare::settings settings{};

  /// A case that is skipped or fails says so in its result.
  [[nodiscard]] case_result run(Workload subject = {}) const {
    std::optional<detail::job_of<Workload>> job(std::in_place, std::move(subject),
                                                detail::compiled_code_of<Workload>());
    case_result named{.workload = std::string(Workload::name)};
#ifdef __CUDA_ARCH__
    return named;
#else
    detail::session session;
    return detail::measure_case(
        session, *job, detail::choose_memory<Memory>(),
        {detail::request_timer<Timer>(), settings, {}, [&] { job.reset(); }}, std::move(named));
#endif
  }
};

/// Something that queues work on the stream that it is given.
template <class F>
concept stream_work = std::invocable<F&, cudaStream_t>;

/// What puts the data back between samples. It may take the stream.
template <class F>
concept reset_work = stream_work<F> || std::invocable<F&>;

namespace detail {

/// Static, as `code_of_this_file` is.
template <timer_or_auto Timer, stream_work Body>
static case_result measure_lambda(Body& body,
                                  [[maybe_unused]] const std::function<void(cudaStream_t)>& reset,
                                  [[maybe_unused]] const settings& asked) {
  [[maybe_unused]] const std::function<void(cudaStream_t)> queue = [&](cudaStream_t stream) {
    body(stream);
  };
  [[maybe_unused]] const compiled_code code = code_of_this_file();
#ifdef __CUDA_ARCH__
  return {};
#else
  return measure_body(code, queue, reset, {request_timer<Timer>(), asked});
#endif
}

}  // namespace detail

/// Times `body(stream)`. `reset` runs before every call of it, untimed.
template <timer_or_auto Timer = auto_timer, stream_work Body, reset_work Reset>
[[nodiscard]] case_result measure(Body&& body, Reset&& reset, const settings& asked = {}) {
  const auto put_back = [&]([[maybe_unused]] cudaStream_t stream) {
    if constexpr (stream_work<Reset>) {
      reset(stream);
    } else {
      // Work that names no stream may be on any.
      check(cudaDeviceSynchronize());
      reset();
      check(cudaDeviceSynchronize());
    }
  };
  return detail::measure_lambda<Timer>(body, put_back, asked);
}

/// Times `body(stream)`. A body that changes its own input needs the form with a `reset`.
template <timer_or_auto Timer = auto_timer, stream_work Body>
[[nodiscard]] case_result measure(Body&& body, const settings& asked = {}) {
  return detail::measure_lambda<Timer>(body, {}, asked);
}

}  // namespace tare
