#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tare/measure/job.hpp>
#include <tare/memory/policy.hpp>
#include <tare/result/settings.hpp>
#include <tare/sampling/kernel_time.hpp>

namespace tare::detail {

/// Where one case's body runs: on a GPU, or as its reference on the CPU. The steps are written
/// once, over this.
class executor {
 public:
  executor() = default;
  executor(const executor&) = delete;
  executor& operator=(const executor&) = delete;
  virtual ~executor() = default;

  // The workload.

  /// Skips the case if it cannot run here. Otherwise returns its buffers.
  virtual std::vector<buffer_plan> prepare(job& subject, const memory_choice& policy) = 0;
  /// Runs the workload's set-up, and returns its body.
  virtual std::function<void()> bind(job& subject, bool async, const pointers& buffers) = 0;
  /// Why a right answer here says nothing of a kernel; "" if it does.
  [[nodiscard]] virtual std::string blind_spot(const job_traits& traits) const = 0;

  // The memory that the body sees.

  [[nodiscard]] virtual cudaStream_t stream() const = 0;
  [[nodiscard]] virtual std::size_t free_memory() const = 0;
  [[nodiscard]] virtual memory allocate(std::size_t bytes) const = 0;
  /// Copies between that memory and the host's, at once.
  virtual void copy(std::byte* to, const std::byte* from, std::size_t bytes) const = 0;
  /// Queues the writing of the ranges.
  virtual void write(std::span<const byte_range> ranges) const = 0;
  /// Waits for what is queued.
  [[nodiscard]] virtual std::vector<std::uint64_t> fingerprints(
      std::span<const byte_range> ranges) const = 0;
  /// Nothing where the host's own comparison is as quick.
  [[nodiscard]] virtual std::optional<double> worst_error(const real_comparison& given) const = 0;
  /// Waits for all work, and throws if any went wrong.
  virtual void wait() const = 0;
  /// Ends all work, whatever state an exception left it in, so that memory can be freed.
  virtual void settle() const noexcept = 0;

  // The runs, in this order.

  /// Completes a case that has its `run`, and whatever its data needs.
  virtual resident_case adopt(resident_case subject) = 0;
  /// Returns its wall time. With `profiled`, a profiler sees this run alone.
  virtual double first_call(const resident_case& subject, bool profiled) = 0;
  /// At least one more checked run, which shows how the body can be timed.
  virtual void inspect(const resident_case& subject) = 0;
  /// Fills in the result's timer and kernel time.
  virtual void time(const resident_case& subject, const timer_request& timer, const settings& asked,
                    const heartbeat& beat, case_result& result) = 0;
  /// Calls `destroy`, and leaves nothing that the next case could feel; throws if a destructor left
  /// an error. Settings that the workload made stay until its `last` case.
  virtual void clean_up(const std::function<void()>& destroy, bool last) = 0;
};

}  // namespace tare::detail
