#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <tare/measure/workload_case.hpp>
#include <tare/registry/selection.hpp>

namespace tare::detail {

/// The step in which a process gets ready for its first case on a GPU.
inline constexpr std::string_view start_up = "start-up";

/// Measures the cases of a plan in this process, on the current device.
class case_runner {
 public:
  case_runner(const plan& cases, settings asked) : cases_(cases), settings_(std::move(asked)) {}

  /// `timer` is a name, or empty to let tare choose. `on_progress` is told the current step
  /// whenever the case gets on.
  case_result run(std::size_t index, const std::string& timer,
                  const std::function<void(std::string_view)>& on_progress) {
    const entry& source = cases_.source(index);
    // The policies of a point share one workload object, so that it is prepared once.
    if (!job_ || comparison_ != cases_.comparison(index)) {
      job_.reset();
      if (!source.measure) job_ = cases_.make_job(index);
      comparison_ = cases_.comparison(index);
    }
    const memory_choice& memory = cases_.memory(index);
    if (!memory.on_host && !std::exchange(opened_, true)) {
      on_progress(start_up);
      open_device(*source.code.kernels);
    }
    // A workload goes within its last case, which then answers for its destructor.
    const timer_request chosen = select_timer(registered(), timer);
    case_request request{chosen, settings_, on_progress};
    // The workloads of one template share their data where only tuning constants differ.
    request.problem = std::to_string(reinterpret_cast<std::uintptr_t>(&source));
    if (index + 1 == cases_.size() || cases_.comparison(index + 1) != comparison_) {
      request.destroy_workload = [this] { job_.reset(); };
    }
    case_result result =
        source.measure ? source.measure(cases_.point(index), series_, request, cases_.named(index))
                       : measure_case(series_, *job_, memory, request, cases_.named(index));
    // After an illegal access and its like, every call fails until the process ends.
    spent_ = !memory.on_host && result.status == status::failed &&
             cudaDeviceSynchronize() != cudaSuccess;
    return result;
  }

  /// Whether the last case left this process unable to use its GPU.
  [[nodiscard]] bool spent() const { return spent_; }

 private:
  /// Ahead of the case, whose time limit should not have to allow for making a context.
  void open_device(const service_kernels& kernels) {
    try {
      series_.device(kernels);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the case meets it again
    }
  }

  const plan& cases_;
  settings settings_;
  case_series series_;
  std::unique_ptr<job> job_;
  std::size_t comparison_ = 0;
  bool opened_ = false;
  bool spent_ = false;
};

}  // namespace tare::detail
