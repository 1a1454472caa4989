#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <string>
#include <utility>

#include <tare/cuda/profiler_range.hpp>
#include <tare/measure/device_hold.hpp>
#include <tare/measure/executor.hpp>

namespace tare::detail {

/// Runs a body on a GPU.
class device_executor final : public executor {
 public:
  /// Skips the case if there is no GPU. Otherwise names the GPU in `result`, and later its kernels.
  device_executor(device_hold& shared, const service_kernels& kernels, case_result& result)
      : gpu_(shared.device(kernels)), at_start_(shared.at_start()), result_(result) {
    forget(cudaGetLastError());
    name_device(result, gpu_.info());
  }

  [[nodiscard]] cudaStream_t stream() const override { return gpu_.stream(); }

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
  void inspect(const resident_case& subject) override {
    detail::inspect(subject, facts_);
    result_.kernels = facts_.kernels;
  }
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
    end_all_work(stream());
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
  case_result& result_;
  body_facts facts_;
};

}  // namespace tare::detail
