#pragma once

// What reading and writing NVBench's JSON share.

#include <tare/io/schema.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tare::io::nvbench_format {

/// The key under which a file that tare wrote also holds the context, and each case, in tare's own
/// form.
inline constexpr const char* own_key = "tare";

/// The axis that tells the cases of a run on several GPUs apart.
inline constexpr const char* device_axis = "Device";

/// The tags of a case's figures start with `pass`, and those of its times with `times`.
struct tag_names {
  std::string pass;
  std::string times;

  explicit tag_names(bool on_host)
      : pass(on_host ? "nv/cpu_only/" : "nv/cold/"),
        times(pass + (on_host ? "time/cpu/" : "time/gpu/")) {}

  /// The summary that names a file of little-endian floats.
  [[nodiscard]] std::string samples_file() const { return "nv/json/bin:" + pass + "sample_times"; }
};

/// The strings of a summary that stand beside its `data`.
inline constexpr std::array<std::string_view, 4> summary_strings{"name", "description", "hint",
                                                                 "hide"};

/// A value with its type. Reals are written as Python writes them, less any `.0`: scripts look them
/// up by their text.
inline summary_item item_of(const axis_setting& named) {
  const auto* const real = std::get_if<double>(&named.value);
  if (real == nullptr) {
    return {named.name, as_real(named.value) ? "int64" : "string", to_text(named.value)};
  }
  const double size = std::abs(*real);
  const auto form = size == 0 || (size >= 1e-4 && size < 1e16) ? std::chars_format::fixed
                                                               : std::chars_format::scientific;
  std::array<char, 32> digits{};
  char* const end = std::to_chars(digits.begin(), digits.end(), *real, form).ptr;
  return {named.name, "float64", {digits.data(), end}};
}

/// Throws `input_error` if the text is not of the type.
inline axis_value value_of(const summary_item& item) {
  const auto read = [&](auto number) -> axis_value {
    const char* const last = item.value.data() + item.value.size();
    const auto end = std::from_chars(item.value.data(), last, number);
    if (end.ec == std::errc{} && end.ptr == last) return number;
    throw input_error(text::in_quotes(item.value.substr(0, 40)) + " is no " + item.type);
  };
  if (item.type == "int64") return read(std::int64_t{});
  return item.type == "float64" ? read(double{}) : item.value;
}

inline const summary_item* find_item(const summary_record& summary, std::string_view name) {
  const auto found = std::ranges::find(summary.items, name, &summary_item::name);
  return found == summary.items.end() ? nullptr : &*found;
}

/// An item of the first summary with this tag, or null.
inline const summary_item* find_item(const case_result& result, const std::string& tag,
                                     std::string_view name) {
  const auto found = std::ranges::find(result.summaries, tag, &summary_record::tag);
  return found == result.summaries.end() ? nullptr : find_item(*found, name);
}

inline std::optional<double> number_in(const summary_item* item) {
  return item != nullptr ? as_real(value_of(*item)) : std::nullopt;
}

/// The unit that a summary's hint means, if any.
inline std::string unit_of(const summary_record& summary) {
  constexpr std::pair<const char*, const char*> units[]{
      {"bytes", "B"}, {"byte_rate", "B/s"}, {"duration", "s"}, {"frequency", "Hz"}};
  const summary_item* const given = find_item(summary, "hint");
  for (const auto& [hint, unit] : units) {
    if (given != nullptr && given->value == hint) return unit;
  }
  return "";
}

/// The numbers that a benchmark itself asked to have shown. Tables have the measured ones already.
inline std::vector<named_figure> own_figures(const std::vector<summary_record>& summaries) {
  std::vector<named_figure> figures;
  for (const summary_record& each : summaries) {
    const auto starts = [&](const char* start) { return each.tag.starts_with(start); };
    if (starts("nv/cold/") || starts("nv/batch/") || starts("nv/cpu_only/")) continue;
    const auto value = number_in(find_item(each, "value"));
    if (!value || find_item(each, "hide") != nullptr) continue;
    const summary_item* const called = find_item(each, "name");
    std::string name = called != nullptr ? called->value : each.tag;
    if (find_figure(figures, name)) name = each.tag;
    if (!find_figure(figures, name)) figures.push_back({name, value, unit_of(each)});
  }
  return figures;
}

/// Calls `visit(key, member)` for each fact of a device that NVBench's files hold as a whole
/// number.
template <std::copy_constructible Visit>
void each_device_fact(const Visit& visit) {
  visit("sm_default_clock_rate", &device_info::sm_clock_hz);
  visit("number_of_sms", &device_info::multiprocessors);
  visit("max_blocks_per_sm", &device_info::blocks_per_multiprocessor);
  visit("max_threads_per_sm", &device_info::threads_per_multiprocessor);
  visit("max_threads_per_block", &device_info::threads_per_block);
  visit("registers_per_sm", &device_info::registers_per_multiprocessor);
  visit("registers_per_block", &device_info::registers_per_block);
  visit("global_memory_size", &device_info::memory_bytes);
  visit("global_memory_bus_peak_clock_rate", &device_info::memory_clock_hz);
  visit("global_memory_bus_width", &device_info::memory_bus_bits);
  visit("global_memory_bus_bandwidth", &device_info::peak_bytes_per_second);
  visit("l2_cache_size", &device_info::l2_bytes);
  visit("shared_memory_per_sm", &device_info::shared_bytes_per_multiprocessor);
  visit("shared_memory_per_block", &device_info::shared_bytes_per_block);
}

}  // namespace tare::io::nvbench_format
