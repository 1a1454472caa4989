#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tare/measure/executor.hpp>

namespace tare::detail {

/// Runs a workload's reference on the CPU, and times it by the wall clock.
class host_executor final : public executor {
 public:
  explicit host_executor(const timer_request& timer) {
    if (timer && timer->name != wall_timer::name) {
      skip("only the wall timer can time the host policy");
    }
  }

  /// A reference gets no scratch, and may count on outputs of zero.
  std::vector<buffer_plan> prepare(job& subject, const memory_choice& /*policy*/) override {
    if (!subject.traits().has_reference) skip("this workload has no reference to run on the CPU");
    std::vector<buffer_plan> plans = subject.prepare(nullptr);
    for (buffer_plan& plan : plans) {
      plan.poison = {};
      if (plan.role == role::scratch) plan.bytes = 0;
    }
    return plans;
  }
  std::function<void()> bind(job& subject, bool /*async*/, const pointers& buffers) override {
    return [&subject, buffers] { subject.reference(buffers); };
  }
  [[nodiscard]] std::string blind_spot(const job_traits& traits) const override {
    return std::string("no kernel ran, and the CPU reference ") +
           (traits.has_verify ? "passed verify in its place" : "was only compared with itself");
  }

  [[nodiscard]] cudaStream_t stream() const override { return nullptr; }
  [[nodiscard]] std::size_t free_memory() const override { return free_host_memory(); }
  [[nodiscard]] memory allocate(std::size_t bytes) const override { return working_memory(bytes); }
  void copy(std::byte* to, const std::byte* from, std::size_t bytes) const override {
    copy_bytes(to, from, bytes);
  }
  void write(std::span<const byte_range> ranges) const override {
    for (const byte_range& range : ranges) write_on_host(range);
  }
  [[nodiscard]] std::vector<std::uint64_t> fingerprints(
      std::span<const byte_range> ranges) const override {
    std::vector<std::uint64_t> sums;
    for (const byte_range& range : ranges) sums.push_back(fingerprint_on_host(range));
    return sums;
  }
  [[nodiscard]] std::optional<double> worst_error(const real_comparison& /*given*/) const override {
    return std::nullopt;
  }
  void wait() const override {}
  void settle() const noexcept override {}

  resident_case adopt(resident_case subject) override {
    subject.wait = [] {};
    subject.cache = cache_state::warm;  // nothing empties the CPU's caches
    return subject;
  }
  double first_call(const resident_case& subject, bool /*profiled*/) override {
    return timed_run(subject);
  }
  void inspect(const resident_case& subject) override {
    const stopwatch clock;
    timed_run(subject);
    subject.check();
    sample_cost_ = clock.elapsed();
  }
  void time(const resident_case& subject, const timer_request& /*timer*/, const settings& asked,
            const heartbeat& beat, case_result& result) override {
    const auto take = [&](std::size_t count) {
      std::vector<double> times(count);
      for (double& time : times) {
        time = timed_run(subject);
        subject.check();
      }
      return times;
    };
    const stopwatch clock;
    result.timer = wall_timer::name;
    result.kernel = sample_until_sure(take, {asked.precision, wall_timer::resolution, asked.budget},
                                      sample_cost_, beat);
    result.kernel->cache = subject.cache;
    result.sampling_time = clock.elapsed();
  }
  void clean_up(const std::function<void()>& destroy, bool /*last*/) override { destroy(); }

 private:
  static double timed_run(const resident_case& subject) {
    subject.reset();
    const stopwatch clock;
    subject.run();
    return clock.elapsed();
  }

  double sample_cost_ = 0;
};

}  // namespace tare::detail
