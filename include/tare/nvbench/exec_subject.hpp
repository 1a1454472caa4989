#pragma once

#include <tare/nvbench/split_body.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <tare/measure/steps.hpp>

namespace tare::front {

/// The body of one `exec`, as the subject of tare's steps. The benchmark's function owns the data,
/// so there is no answer to check and no life cycle.
class exec_subject final : public detail::subject {
 public:
  /// `flags` are the `exec_flag`s. `body` and `request` must outlive this.
  exec_subject(const nvbench::state& state, unsigned flags, const erased_body& body,
               const detail::case_request& request)
      : body_(body), request_(request), options_(state.options()), where_(state.get_cuda_stream()) {
    resident_.cache = request.settings.cache;
    resident_.waits = (flags & waits) != 0;
    if (options_.cpu_only) resident_.wait = [] {};
    resident_.run = [this] { run(); };
    resident_.check = [this] {
      resident_.wait();
      // A sustained load makes many runs for one check.
      if (std::exchange(unchecked_runs_, 0) == 1) host_times_.push_back(since_run_.elapsed());
    };
    if ((flags & own_timer) == 0) return;
    split_.emplace(body, where_);
    resident_.needs_reset = true;
    resident_.reset = resident_.refill = [this] {
      split_->reset();
      resident_.wait();  // what comes before `start` may be on any stream
    };
  }

  resident_case make_resident(detail::executor& /*on*/, case_result& /*result*/) override {
    return resident_;
  }

  /// The first run is the first of the warm-up.
  void check_first_run() override {
    resident_.check();
    if (options_.once) return;
    const stopwatch clock;
    for (std::int64_t run = 1; run < options_.warmup_runs; ++run) {
      if (options_.warmup_time >= 0 && clock.elapsed() > options_.warmup_time) break;
      resident_.reset();
      resident_.run();
      resident_.check();
      if (request_.on_progress) request_.on_progress("warm-up");
    }
  }

  void conclude(case_result& /*result*/) override {
    if (split_) split_->finish();
    resident_.wait();
  }

  /// The host's times, from the call to the end of the work, of the last `count` runs.
  [[nodiscard]] std::vector<double> host_times(std::size_t count) const {
    const auto kept = static_cast<std::ptrdiff_t>(std::min(count, host_times_.size()));
    return {host_times_.end() - kept, host_times_.end()};
  }

 private:
  /// For a body without `exec_tag::timer`, which never sees it.
  struct no_timer final : body_timer {
    void start() override {}
    void stop() override {}
  };

  void run() {
    ++unchecked_runs_;
    since_run_.lap();
    split_ ? split_->run() : body_(where_, no_timer_);
  }

  const erased_body& body_;
  const detail::case_request& request_;
  case_options options_;
  nvbench::launch where_;
  no_timer no_timer_;
  std::optional<split_body> split_;
  resident_case resident_;
  stopwatch since_run_;
  std::size_t unchecked_runs_ = 0;
  std::vector<double> host_times_;
};

}  // namespace tare::front
