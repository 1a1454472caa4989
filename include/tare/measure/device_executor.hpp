#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tare/cuda/profiler_range.hpp>
#include <tare/measure/admission.hpp>
#include <tare/measure/executor.hpp>
#include <tare/measure/session.hpp>

namespace tare::detail {

/// Runs a body on the session's GPU.
class device_executor final : public executor {
 public:
  /// Skips the case if there is no GPU. Otherwise names the GPU in `result`.
  device_executor(session& shared, const service_kernels& kernels, case_result& result)
      : gpu_(shared.device(kernels)), at_start_(shared.at_start()) {
    forget(cudaGetLastError());
    result.device = gpu_.info().uuid;
    result.peak_bytes_per_second = gpu_.info().peak_bytes_per_second;
    result.peak_flops = gpu_.info().peak_flops;
  }

  std::vector<buffer_plan> prepare(job& subject, const memory_choice& policy) override {
    require_support(policy, subject.traits(), gpu_.info());
    return subject.prepare(&gpu_.info());
  }
  std::function<void()> bind(job& subject, bool async, const pointers& buffers) override {
    auto body = subject.bind(gpu_.launch(), async, buffers);
    wait();
    return body;
  }
  [[nodiscard]] std::string blind_spot(const job_traits& /*traits*/) const override { return ""; }

  [[nodiscard]] cudaStream_t stream() const override { return gpu_.stream(); }
  [[nodiscard]] std::size_t free_memory() const override { return free_device_memory(); }
  [[nodiscard]] memory allocate(std::size_t bytes) const override { return device_memory(bytes); }
  void copy(std::byte* to, const std::byte* from, std::size_t bytes) const override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  }
  void write(std::span<const byte_range> ranges) const override { gpu_.write(ranges); }
  [[nodiscard]] std::vector<std::uint64_t> fingerprints(
      std::span<const byte_range> ranges) const override {
    return gpu_.fingerprints(ranges);
  }
  [[nodiscard]] std::optional<double> worst_error(const real_comparison& given) const override {
    return gpu_.worst_error(given);
  }
  void wait() const override { gpu::synchronize(); }
  void settle() const noexcept override {
    abandon_capture(stream());
    forget(cudaDeviceSynchronize());
  }

  resident_case adopt(resident_case subject) override { return on_gpu(gpu_, std::move(subject)); }
  double first_call(const resident_case& subject, bool profiled) override {
    resident_case first = subject;
    if (profiled) {
      first.keeps_data = false;  // CUPTI is the profiler's
      first.run = [&] {
        check(cudaProfilerStart());
        subject.run();
        static_cast<void>(cudaDeviceSynchronize());  // the caller reports an error
        static_cast<void>(cudaProfilerStop());
      };
    } else {
      rest(gpu_);
    }
    facts_ = detail::first_call(first);
    return facts_.first_call;
  }
  void inspect(const resident_case& subject) override { detail::inspect(subject, facts_); }
  void time(const resident_case& subject, const timer_request& timer, const settings& asked,
            const heartbeat& beat, case_result& result) override {
    const timer_choice choice = timer_for(timer, facts_);
    result.timer = choice.name;
    try {
      time_on_device(subject, facts_, choice, asked, beat, result);
    } catch (const cupti::error& why) {
      if (facts_.launches) throw;
      skip("the " + choice.name + " timer needs CUPTI: " + why.what());
    }
  }
  void clean_up(const std::function<void()>& destroy, bool last) override {
    settle();
    destroy();
    const cudaError_t left = cudaGetLastError();
    const cudaError_t queued = cudaDeviceSynchronize();
    forget(queued);
    if (last) at_start_.restore_settings();
    at_start_.clear_l2_policy(stream());
    if (const cudaError_t code = left != cudaSuccess ? left : queued; code != cudaSuccess) {
      fail(std::string("a destructor left a CUDA error: ") + cudaGetErrorString(code));
    }
  }

 private:
  gpu& gpu_;
  const context_state& at_start_;
  body_facts facts_;
};

}  // namespace tare::detail
