#pragma once

#include <tare/nvbench/api/case_options.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/nvbench/api/device_info.hpp>
#include <tare/nvbench/api/exec_tag.hpp>
#include <tare/nvbench/api/launch.hpp>
#include <tare/nvbench/api/summary.hpp>

namespace tare::front {

/// A body with its type erased. One without `exec_tag::timer` leaves the timer alone.
using erased_body = std::function<void(nvbench::launch&, body_timer&)>;

/// What the program that runs a case gives its `state`.
struct state_source {
  nvbench::named_values axes;
  case_options options;
  std::optional<nvbench::device_info> device;
  cudaStream_t stream = nullptr;
  std::function<void(unsigned flags, const erased_body&)> measure;
};

template <class Body, unsigned Flags>
concept body_for =
    ((Flags & own_timer) == 0 && std::invocable<Body&, nvbench::launch&>) ||
    ((Flags & own_timer) != 0 && std::invocable<Body&, nvbench::launch&, body_timer&>);

}  // namespace tare::front

namespace nvbench {

/// One case, as a benchmark's function sees it: it reads the axes, makes its data, and calls
/// `exec`.
struct state : tare::front::case_setters<state> {
  explicit state(tare::front::state_source source)
      : source_(std::move(source)), stream_(make_cuda_stream_view(source_.stream)) {
    options_ = source_.options;
  }
  state(const state&) = delete;
  state& operator=(const state&) = delete;

  /// This case's value of an axis. A type axis reads as a string.
  [[nodiscard]] std::int64_t get_int64(const std::string& axis) const {
    return source_.axes.get_int64(axis);
  }
  [[nodiscard]] double get_float64(const std::string& axis) const {
    return source_.axes.get_float64(axis);
  }
  [[nodiscard]] const std::string& get_string(const std::string& axis) const {
    return source_.axes.get_string(axis);
  }
  /// The same, or `otherwise` if the benchmark has no such axis of that type.
  [[nodiscard]] std::int64_t get_int64_or_default(const std::string& axis,
                                                  std::int64_t otherwise) const {
    return axis_or(axis, otherwise);
  }
  [[nodiscard]] double get_float64_or_default(const std::string& axis, double otherwise) const {
    return axis_or(axis, otherwise);
  }
  [[nodiscard]] std::string get_string_or_default(const std::string& axis,
                                                  const std::string& otherwise) const {
    return axis_or(axis, otherwise);
  }
  [[nodiscard]] const named_values& get_axis_values() const { return source_.axes; }

  /// Empty in a benchmark for the CPU alone.
  [[nodiscard]] const std::optional<device_info>& get_device() const { return source_.device; }
  /// The stream that is timed, and that a body's `launch` holds.
  [[nodiscard]] const cuda_stream& get_cuda_stream() const { return stream_; }
  void set_cuda_stream(cuda_stream stream) { stream_ = std::move(stream); }

  /// What one run handles, for its rates. With a `column`, the amount is shown too.
  void add_element_count(std::size_t count, const std::string& column = {}) {
    elements_ += count;
    if (!column.empty()) add_amount("nv/element_count/" + column, column, count);
  }
  void add_global_memory_reads(std::size_t bytes, const std::string& column = {}) {
    add_traffic("nv/gmem/reads/", bytes, column);
  }
  void add_global_memory_writes(std::size_t bytes, const std::string& column = {}) {
    add_traffic("nv/gmem/writes/", bytes, column);
  }
  template <tare::object Element>
  void add_global_memory_reads(std::size_t count, const std::string& column = {}) {
    add_global_memory_reads(count * sizeof(Element), column);
  }
  template <tare::object Element>
  void add_global_memory_writes(std::size_t count, const std::string& column = {}) {
    add_global_memory_writes(count * sizeof(Element), column);
  }
  void set_element_count(std::size_t count) { elements_ = count; }
  void set_global_memory_rw_bytes(std::size_t bytes) { bytes_ = bytes; }
  [[nodiscard]] std::size_t get_element_count() const { return elements_; }
  [[nodiscard]] std::size_t get_global_memory_rw_bytes() const { return bytes_; }

  /// Shows a size, which counts towards no rate.
  void add_buffer_size(std::size_t bytes, std::string tag, const std::string& column = {},
                       const std::string& description = {}) {
    summary& added = add_amount(std::move(tag), column, bytes);
    added.set_string("hint", "bytes");
    if (!description.empty()) added.set_string("description", description);
  }

  /// Each adds a hardware counter, from more runs after the samples.
  void collect_dram_throughput() { collect("dram__throughput.avg.pct_of_peak_sustained_elapsed"); }
  void collect_l1_hit_rates() { collect("l1tex__t_sector_hit_rate.pct"); }
  void collect_l2_hit_rates() { collect("lts__t_sector_hit_rate.pct"); }
  void collect_loads_efficiency() {
    collect("smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct");
  }
  void collect_stores_efficiency() {
    collect("smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct");
  }
  void collect_cupti_metrics() {
    collect_dram_throughput();
    collect_l1_hit_rates();
    collect_l2_hit_rates();
    collect_loads_efficiency();
    collect_stores_efficiency();
  }
  [[nodiscard]] const std::vector<std::string>& counters() const { return counters_; }

  /// Reports the case as skipped. The function should return, and `exec` does nothing.
  void skip(std::string reason) { skip_reason_ = std::move(reason); }
  [[nodiscard]] bool is_skipped() const { return skip_reason_.has_value(); }
  [[nodiscard]] std::string get_skip_reason() const { return skip_reason_.value_or(""); }

  /// The reference stays valid while the state lives.
  summary& add_summary(std::string tag) { return summaries_.emplace_back(std::move(tag)); }
  summary& add_summary(summary added) { return summaries_.emplace_back(std::move(added)); }
  /// The first with this tag. `exec` adds those of the times, such as `nv/cold/time/gpu/mean`.
  [[nodiscard]] const summary& get_summary(std::string_view tag) const {
    for (const summary& each : summaries_) {
      if (each.get_tag() == tag) return each;
    }
    throw std::runtime_error("there is no summary '" + std::string(tag) + "'");
  }
  summary& get_summary(std::string_view tag) {
    return const_cast<summary&>(std::as_const(*this).get_summary(tag));
  }
  [[nodiscard]] const std::deque<summary>& get_summaries() const { return summaries_; }
  std::deque<summary>& get_summaries() { return summaries_; }

  /// Measures `body(launch)`, or with `exec_tag::timer`, `body(launch, timer)`.
  template <unsigned Flags, tare::front::body_for<Flags> Body>
  void exec(tare::front::exec_tags<Flags> /*tags*/, Body&& body) {
    source_.measure(Flags, [&](launch& where, [[maybe_unused]] tare::front::body_timer& timer) {
      if constexpr ((Flags & tare::front::own_timer) != 0) {
        static_cast<void>(body(where, timer));
      } else {
        static_cast<void>(body(where));
      }
    });
  }
  template <tare::front::body_for<0> Body>
  void exec(Body&& body) {
    exec(exec_tag::none, body);
  }

 private:
  template <std::regular Value>
  Value axis_or(const std::string& axis, const Value& otherwise) const {
    const auto* value = std::get_if<Value>(tare::find_axis(source_.axes.all(), axis));
    return value != nullptr ? *value : otherwise;
  }

  summary& add_amount(std::string tag, const std::string& column, std::size_t amount) {
    summary& added = add_summary(std::move(tag));
    added.set_string("name", column.empty() ? added.get_tag() : column);
    added.set_int64("value", static_cast<std::int64_t>(amount));
    return added;
  }

  void add_traffic(const char* group, std::size_t bytes, const std::string& column) {
    bytes_ += bytes;
    if (!column.empty()) add_buffer_size(bytes, group + column, column);
  }

  void collect(const char* counter) { counters_.emplace_back(counter); }

  tare::front::state_source source_;
  cuda_stream stream_;
  std::size_t elements_ = 0;
  std::size_t bytes_ = 0;
  std::vector<std::string> counters_;
  std::optional<std::string> skip_reason_;
  std::deque<summary> summaries_;
};

}  // namespace nvbench
