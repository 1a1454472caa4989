#pragma once

// One case of an NVBench benchmark: a call of its function, within which `exec` takes tare's steps.

#include <tare/nvbench/exec_subject.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <utility>

#include <tare/measure/counter_pass.hpp>
#include <tare/measure/host_executor.hpp>
#include <tare/nvbench/selection.hpp>
#include <tare/nvbench/summaries.hpp>
#include <tare/timer/graph.hpp>

namespace tare::front {

class state_case {
 public:
  /// `device` is null for a benchmark that uses the CPU alone.
  state_case(const chosen_benchmark& chosen, const suite_state& place, detail::executor& on,
             detail::gpu* device, const detail::case_request& request, case_result& result)
      : function_(chosen.source->functions[place.types]),
        on_(on),
        device_(device),
        request_(request),
        result_(result),
        state_(source_of(chosen, place)) {}

  /// Throws if the case is skipped or fails.
  void run() {
    call_function();
    if (state_.is_skipped()) leave_skipped(state_.get_skip_reason());
    if (execs_ == 0) {
      const std::string why = "the benchmark returned without calling exec";
      if (state_.get_summaries().empty()) leave_skipped(why);
      add_reason(result_, not_timed + (": " + why));
    }
    if (execs_ > 1) add_reason(result_, "Only the first exec of a case is timed.");
    if (result_.kernel) {
      summary_writer(state_).add_rates();
    } else {
      const std::string measured = io::nvbench_format::tag_names(device_ == nullptr).pass;
      std::erase_if(state_.get_summaries(),
                    [&](const auto& each) { return each.get_tag().starts_with(measured); });
    }
    result_.work.bytes = state_.get_global_memory_rw_bytes();
    result_.work.items = state_.get_element_count();
    result_.summaries = records_of(state_);
    result_.values = io::nvbench_format::own_figures(result_.summaries);
  }

 private:
  /// While one lives, samples are taken on the benchmark's stream.
  class stream_loan {
   public:
    stream_loan(detail::gpu* device, cudaStream_t stream) : device_(device) {
      if (device_ != nullptr) device_->borrow_stream(stream);
    }
    stream_loan(const stream_loan&) = delete;
    stream_loan& operator=(const stream_loan&) = delete;
    ~stream_loan() {
      if (device_ != nullptr) device_->borrow_stream(std::nullopt);
    }

   private:
    detail::gpu* device_;
  };

  state_source source_of(const chosen_benchmark& chosen, const suite_state& place) {
    state_source source{.options = chosen.options, .stream = on_.stream()};
    for (const axis_setting& each : place.values) source.axes.set_value(each.name, each.value);
    if (device_ != nullptr) source.device.emplace(device_->info());
    source.measure = [this](unsigned flags, const erased_body& body) {
      try {
        exec(flags, body);
      } catch (...) {
        exec_fault_ = std::current_exception();
        throw;
      }
    };
    return source;
  }

  /// A function may catch what `exec` throws. That makes a skip of it only if the function says so,
  /// and the GPU still works.
  void call_function() {
    try {
      try {
        function_(state_);
      } catch (const std::exception&) {
        if (!state_.is_skipped()) throw;  // or it has read a summary that it never got
      }
      const bool broken = device_ != nullptr && cudaDeviceSynchronize() != cudaSuccess;
      if (exec_fault_ && (broken || !state_.is_skipped())) std::rethrow_exception(exec_fault_);
      if (broken) detail::gpu::synchronize();
    } catch (const std::bad_alloc& why) {
      leave_skipped(std::string("out of memory: ") + why.what());
    }
  }

  /// A failed allocation leaves its error behind, which is no fault of the clean-up.
  [[noreturn]] void leave_skipped(const std::string& reason) const {
    if (device_ != nullptr) detail::forget(cudaGetLastError());
    skip(reason);
  }

  void exec(unsigned flags, const erased_body& body) {
    if (state_.is_skipped()) return;
    require_fit(flags);
    const bool first = execs_++ == 0;
    settings asked = first ? settings_now() : settings{.once = true};
    state_.set_run_once(asked.once);
    if (device_ != nullptr) {
      check(cudaDeviceSynchronize());
      detail::forget(cudaGetLastError());  // from a call whose failure the function has dealt with
    }
    const detail::timer_request no_choice;
    const detail::case_request request{device_ != nullptr ? request_.timer : no_choice, asked,
                                       request_.on_progress};
    case_result later;
    const stream_loan loan(device_, state_.get_cuda_stream());
    exec_subject subject(state_, flags, body, request);
    detail::measure_subject(on_, subject, request, first ? result_ : later);
    if (first) add_summaries(subject);
    request.enter("after exec", result_);
  }

  void require_fit(unsigned flags) const {
    if ((flags & (device_ != nullptr ? cpu_only : gpu_only)) != 0) {
      fail(device_ != nullptr ? "exec_tag::no_gpu needs set_is_cpu_only(true)"
                              : "exec_tag::gpu cannot go with set_is_cpu_only(true)");
    }
    const bool graph =
        device_ != nullptr && request_.timer && request_.timer->name == graph_timer::name;
    if (graph && (flags & (waits | own_timer)) != 0) {
      skip("a body with exec_tag::sync or exec_tag::timer cannot be captured for the graph timer");
    }
  }

  /// The command line's settings, with the state's own.
  [[nodiscard]] settings settings_now() const {
    const case_options& own = state_.options();
    settings asked = request_.settings;
    asked.once = asked.once || own.once || !detail::tool_that_spoils_times().empty();
    asked.least_samples = static_cast<std::size_t>(std::max<std::int64_t>(own.min_samples, 0));
    asked.patience = state_.get_timeout();
    asked.budget = std::min(asked.budget, own.timeout.value_or(asked.budget));
    // Counters that the command line names take the place of the benchmark's.
    const auto counts = [](const pass& each) {
      return each.target<detail::counter_pass>() != nullptr;
    };
    if (!state_.counters().empty() && std::ranges::none_of(asked.passes, counts)) {
      asked.passes.emplace_back(detail::counter_pass(text::join(state_.counters(), ",")));
    }
    return asked;
  }

  /// A case that is not timed still has them for its function to read, from its one run.
  void add_summaries(const exec_subject& subject) {
    kernel_time one_run;
    one_run.samples = subject.host_times(1);
    if (device_ != nullptr) one_run.sm_clock_hz = device_->info().sm_clock_hz;
    const kernel_time& time = result_.kernel ? *result_.kernel : one_run;
    const bool by_host = result_.timer == wall_timer::name;
    summary_writer(state_).add_times(
        time, by_host ? time.samples : subject.host_times(time.samples.size()),
        result_.sampling_time.value_or(0));
    if (result_.kernel && time.median < state_.get_skip_time()) {
      state_.skip("it takes " + text::time(time.median) + ", less than the skip time of " +
                  text::time(state_.get_skip_time()));
    }
  }

  const benchmark_function& function_;
  detail::executor& on_;
  detail::gpu* device_;
  const detail::case_request& request_;
  case_result& result_;
  nvbench::state state_;
  std::size_t execs_ = 0;
  std::exception_ptr exec_fault_;
};

/// Measures the case with this number. `result` already names it.
inline case_result measure_state(const chosen_benchmark& chosen, std::size_t number,
                                 const detail::service_kernels& kernels,
                                 detail::device_hold& shared, const detail::case_request& request,
                                 case_result result) {
  const bool on_host = result.on_host = chosen.options.cpu_only;
  result.debug_build = chosen.source->debug;
  const auto open = [&]() -> std::unique_ptr<detail::executor> {
    if (on_host) return std::make_unique<detail::host_executor>(std::nullopt);
    return std::make_unique<detail::device_executor>(shared, kernels, result);
  };
  const auto measure = [&](detail::executor& on) {
    detail::gpu* const device = on_host ? nullptr : &shared.device(kernels);
    state_case(chosen, chosen.state(number), on, device, request, result).run();
  };
  detail::run_case(open, measure, [] {}, request, result);
  return result;
}

}  // namespace tare::front
