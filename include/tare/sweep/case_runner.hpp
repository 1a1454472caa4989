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
#include <tare/sweep/case_source.hpp>

namespace tare::detail {

/// The step in which a process gets ready for its first case on a GPU.
inline constexpr std::string_view start_up = "start-up";

/// Measures the cases of a plan in this process, on the current device.
class case_runner {
 public:
  case_runner(const plan& cases, settings asked) : cases_(cases), settings_(std::move(asked)) {}

  /// `on_progress` is told the current step whenever the case gets on.
  case_result run(const case_order& order,
                  const std::function<void(std::string_view)>& on_progress) {
    const std::size_t index = order.index;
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
    const timer_request chosen = select_timer(registered(), order.timer);
    const settings asked = settings_for(order);
    case_request request{chosen, asked, on_progress};
    // The workloads of one template share their data where only tuning constants differ.
    request.problem = std::to_string(reinterpret_cast<std::uintptr_t>(&source));
    if (order.turn || index + 1 == cases_.size() || cases_.comparison(index + 1) != comparison_) {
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
  [[nodiscard]] settings settings_for(const case_order& order) const {
    settings asked = settings_;
    asked.turn = order.turn;
    if (!order.turn) return asked;
    asked.life_cycle = false;
    asked.sustain = order.turn->last ? asked.sustain.value_or(0) : 0;
    if (!order.turn->last) asked.passes.clear();
    return asked;
  }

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

/// Measures a source's cases in this process, and calls `before` and `after` round each. Throws if
/// a case leaves the GPU unusable for those after it.
inline void run_here(case_source& source, const settings& asked,
                     const std::function<void(std::size_t)>& before,
                     const std::function<void()>& after) {
  case_runner runner(source.cases(), asked);
  while (!source.done()) {
    const auto orders = source.take({});
    if (orders.empty() && !source.done()) fail("the cases that are left are for other GPUs");
    for (const case_order& order : orders) {
      if (runner.spent()) fail("after that failure only a new process can use the GPU");
      before(order.index);
      case_result result = runner.run(order, [](std::string_view) {});
      after();
      source.tell({}, order, std::move(result));
    }
  }
}

}  // namespace tare::detail
