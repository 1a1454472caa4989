#pragma once

// The keys of a results file. Keys may be added; none may change its name or meaning.

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <tare/io/json.hpp>
#include <tare/io/kernel_json.hpp>
#include <tare/io/profile_json.hpp>
#include <tare/result/results.hpp>
#include <tare/support/variant.hpp>

namespace tare::io {

template <>
struct codec<status> : codec_by_name<status::failed> {};
template <>
struct codec<cache_state> : codec_by_name<cache_state::dirty> {};
template <>
struct codec<arithmetic_kind> : codec_by_name<arithmetic_kind::tensor_int8> {};
template <>
struct codec<stats::stop_reason> : codec_by_name<stats::stop_reason::search> {};

template <>
struct codec<axis_value> {
  static json write(const axis_value& value) {
    return std::visit([](const auto& held) { return json(held); }, value);
  }
  static void read(const json& from, axis_value& value) {
    if (from.is_boolean()) {
      value = from.get<bool>();
    } else if (from.is_number_integer()) {
      value = from.get<std::int64_t>();
    } else if (from.is_number()) {
      value = from.get<double>();
    } else {
      value = from.get<std::string>();
    }
  }
};

/// A list of things with a `name` and a `value`, as one object.
template <object Item>
  requires requires(Item item) { item.name, item.value; }
struct codec_as_object {
  static json write(const std::vector<Item>& items) {
    json object = json::object();
    for (const auto& item : items) object[item.name] = io::write(item.value);
    return object;
  }
  static void read(const json& from, std::vector<Item>& items) {
    for (const auto& [name, value] : from.get_ref<const json::object_t&>()) {
      items.push_back({name, io::read<decltype(Item::value)>(value)});
    }
  }
};
template <>
struct codec<std::vector<axis_setting>> : codec_as_object<axis_setting> {};
template <>
struct codec<std::vector<named_figure>> : codec_as_object<named_figure> {};

/// Bytes or FLOPs that the workload did not state are null. Items and arithmetic are left out.
template <>
struct codec<work> {
  static json write(const work& stated) {
    const auto amount = [](std::size_t count) { return count > 0 ? json(count) : json(); };
    json object{{"bytes", amount(stated.bytes)}, {"flops", amount(stated.flops)}};
    if (stated.items > 0) object["items"] = stated.items;
    if (stated.arithmetic != arithmetic_kind::fp32)
      object["arithmetic"] = io::write(stated.arithmetic);
    return object;
  }
  static void read(const json& from, work& stated) {
    const auto amount = [&](const char* key) {
      return io::read<std::optional<std::size_t>>(from.value(key, json())).value_or(0);
    };
    const auto kind = io::read<std::optional<arithmetic_kind>>(from.value("arithmetic", json()));
    stated = {amount("bytes"), amount("flops"), amount("items"),
              kind.value_or(arithmetic_kind::fp32)};
  }
};

/// The peaks that are known, by the arithmetic's name.
template <>
struct codec<arithmetic_peaks> {
  static json write(const arithmetic_peaks& peaks) {
    json object = json::object();
    for (std::size_t at = 0; at < arithmetic_count; ++at) {
      if (peaks.rates[at] > 0) object[name_of(static_cast<arithmetic_kind>(at))] = peaks.rates[at];
    }
    return object;
  }
  static void read(const json& from, arithmetic_peaks& peaks) {
    for (std::size_t at = 0; at < arithmetic_count; ++at) {
      const json* found = find_key(from, name_of(static_cast<arithmetic_kind>(at)));
      if (found != nullptr) peaks.rates[at] = io::read<std::optional<double>>(*found).value_or(0);
    }
  }
};

template <>
inline constexpr auto fields<stats::clusters> =
    std::tuple{field{"fast", &stats::clusters::fast}, field{"slow", &stats::clusters::slow},
               field{"slow_share", &stats::clusters::slow_share}};

template <>
inline constexpr auto fields<sustained_time> =
    std::tuple{field{"median", &sustained_time::median},
               field{"low", &sustained_time::low},
               field{"high", &sustained_time::high},
               field{"duration", &sustained_time::duration},
               field{"sm_clock_hz", &sustained_time::sm_clock_hz},
               field{"watts", &sustained_time::watts},
               field{"joules", &sustained_time::joules},
               field{"reason", &sustained_time::reason}};

template <>
inline constexpr auto fields<kernel_time> =
    std::tuple{field{"median", &kernel_time::median},
               field{"low", &kernel_time::low},
               field{"high", &kernel_time::high},
               field{"stop", &kernel_time::stop},
               field{"cache", &kernel_time::cache},
               field{"gated", &kernel_time::gated},
               field{"floor", &kernel_time::floor},
               field{"resolution", &kernel_time::resolution},
               field{"busy", &kernel_time::busy},
               field{"launches", &kernel_time::launches},
               field{"sm_clock_hz", &kernel_time::sm_clock_hz},
               field{"clusters", &kernel_time::clusters},
               field{"first_run", &kernel_time::first_run},
               field{"sustained", &kernel_time::sustained},
               field{"samples", &kernel_time::samples}};

template <>
inline constexpr auto fields<life_cycle_time> =
    std::tuple{field{"allocate", &life_cycle_time::allocate},
               field{"fill", &life_cycle_time::fill},
               field{"to_device", &life_cycle_time::to_device},
               field{"kernel", &life_cycle_time::kernel},
               field{"to_host", &life_cycle_time::to_host},
               field{"free", &life_cycle_time::free},
               field{"total", &life_cycle_time::total},
               field{"iterations", &life_cycle_time::iterations},
               field{"first_iteration", &life_cycle_time::first_iteration},
               field{"totals", &life_cycle_time::totals}};

template <>
inline constexpr auto fields<stats::estimate> =
    std::tuple{field{"median", &stats::estimate::median}, field{"low", &stats::estimate::low},
               field{"high", &stats::estimate::high}};

template <>
inline constexpr auto fields<standing> =
    std::tuple{field{"rank", &standing::rank}, field{"ratio", &standing::ratio},
               field{"tied", &standing::tied}, field{"default", &standing::is_default}};

template <>
inline constexpr auto fields<kernel_counter> = std::tuple{
    field{"kernel", &kernel_counter::kernel},  field{"invocations", &kernel_counter::invocations},
    field{"metric", &kernel_counter::metric},  field{"description", &kernel_counter::description},
    field{"min", &kernel_counter::min},        field{"max", &kernel_counter::max},
    field{"average", &kernel_counter::average}};

template <>
inline constexpr auto fields<explain_counters> = std::tuple{
    field{"kernel", &explain_counters::kernel}, field{"counters", &explain_counters::counters},
    field{"text", &explain_counters::text}};

template <>
inline constexpr auto fields<summary_item> =
    std::tuple{field{"name", &summary_item::name}, field{"type", &summary_item::type},
               field{"value", &summary_item::value}};

template <>
inline constexpr auto fields<summary_record> =
    std::tuple{field{"tag", &summary_record::tag}, field{"data", &summary_record::items}};

template <>
inline constexpr auto fields<case_result> =
    std::tuple{field{"workload", &case_result::workload},
               field{"memory", &case_result::memory},
               field{"timer", &case_result::timer},
               field{"axes", &case_result::axes},
               field{"index", &case_result::index},
               field{"status", &case_result::status},
               field{"reason", &case_result::reason},
               field{"step", &case_result::step},
               field{"verified", &case_result::verified},
               field{"worst_error", &case_result::worst_error},
               field{"checked_runs", &case_result::checked_runs},
               field{"debug_build", &case_result::debug_build},
               field{"host", &case_result::host},
               field{"device", &case_result::device},
               field{"first_call", &case_result::first_call},
               field{"setup_time", &case_result::setup_time},
               field{"sampling_time", &case_result::sampling_time},
               field{"work", &case_result::work},
               field{"peak_bytes_per_second", &case_result::peak_bytes_per_second},
               field{"peak_flops", &case_result::peak_flops},
               field{"arithmetic_peaks", &case_result::arithmetic_peaks},
               field{"values", &case_result::values},
               field{"counters", &case_result::counters},
               field{"kernel_counters", &case_result::kernel_counters},
               field{"kernels", &case_result::kernels},
               field{"explain", &case_result::explain},
               field{"phases", &case_result::phases},
               field{"kernel", &case_result::kernel},
               field{"profile", &case_result::profile}};

template <>
inline constexpr auto fields<device_info> = std::tuple{
    field{"name", &device_info::name},
    field{"uuid", &device_info::uuid},
    field{"index", &device_info::index},
    field{"compute_capability", &device_info::compute_capability},
    field{"multiprocessors", &device_info::multiprocessors},
    field{"threads_per_multiprocessor", &device_info::threads_per_multiprocessor},
    field{"memory_bytes", &device_info::memory_bytes},
    field{"l2_bytes", &device_info::l2_bytes},
    field{"shared_bytes_per_multiprocessor", &device_info::shared_bytes_per_multiprocessor},
    field{"sm_clock_hz", &device_info::sm_clock_hz},
    field{"peak_bytes_per_second", &device_info::peak_bytes_per_second},
    field{"peak_flops", &device_info::peak_flops},
    field{"concurrent_managed_access", &device_info::concurrent_managed_access},
    field{"memory_pools", &device_info::memory_pools},
    field{"maps_host_memory", &device_info::maps_host_memory},
    field{"integrated", &device_info::integrated},
    field{"clock_is_highest", &device_info::clock_is_highest},
    field{"arithmetic_peaks", &device_info::arithmetic_peaks},
    field{"blocks_per_multiprocessor", &device_info::blocks_per_multiprocessor},
    field{"threads_per_block", &device_info::threads_per_block},
    field{"registers_per_multiprocessor", &device_info::registers_per_multiprocessor},
    field{"registers_per_block", &device_info::registers_per_block},
    field{"shared_bytes_per_block", &device_info::shared_bytes_per_block},
    field{"memory_clock_hz", &device_info::memory_clock_hz},
    field{"memory_bus_bits", &device_info::memory_bus_bits},
    field{"ecc", &device_info::ecc}};

template <>
inline constexpr auto fields<settings> =
    std::tuple{field{"kernel", &settings::kernel},   field{"life_cycle", &settings::life_cycle},
               field{"cache", &settings::cache},     field{"precision", &settings::precision},
               field{"budget", &settings::budget},   field{"iterations", &settings::iterations},
               field{"sustain", &settings::sustain}, field{"once", &settings::once}};

template <>
inline constexpr auto fields<shard_choice> =
    std::tuple{field{"index", &shard_choice::index}, field{"count", &shard_choice::count}};

template <>
inline constexpr auto fields<library_build> =
    std::tuple{field{"name", &library_build::name}, field{"digest", &library_build::digest},
               field{"host", &library_build::host}};

template <>
inline constexpr auto fields<sweep_identity> =
    std::tuple{field{"program", &sweep_identity::program},
               field{"selection", &sweep_identity::selection},
               field{"cases", &sweep_identity::cases},
               field{"shard", &sweep_identity::shard},
               field{"shard_cases", &sweep_identity::shard_cases},
               field{"options", &sweep_identity::options},
               field{"libraries", &sweep_identity::libraries}};

template <>
inline constexpr auto fields<run_origin> =
    std::tuple{field{"command", &run_origin::command}, field{"study", &run_origin::study}};

template <>
inline constexpr auto fields<run_context> = std::tuple{
    field{"date", &run_context::date},         field{"host", &run_context::host},
    field{"command", &run_context::command},   field{"devices", &run_context::devices},
    field{"fallback", &run_context::fallback}, field{"study", &run_context::study},
    field{"driver", &run_context::driver},     field{"toolkit", &run_context::toolkit},
    field{"tare", &run_context::tare},         field{"build_type", &run_context::build_type},
    field{"timer", &run_context::timer},       field{"settings", &run_context::settings},
    field{"sweep", &run_context::sweep},       field{"joined", &run_context::joined},
    field{"nvbench", &run_context::nvbench}};

/// A case as a results file holds it. The names of its tuning axes and the units of its values
/// have keys of their own.
inline json write_case(const case_result& result) {
  json object = write(result);
  if (result.on_host) object["on_host"] = true;
  if (result.standing) object["standing"] = write(result.standing);
  if (!result.summaries.empty()) object["summaries"] = write(result.summaries);
  for (const auto& axis : result.axes) {
    if (axis.tuning) object["tuning"].push_back(axis.name);
  }
  for (const auto& figure : result.values) object["units"][figure.name] = figure.unit;
  return object;
}

inline case_result read_case(const json& from) {
  auto result = read<case_result>(from);
  // Before 0.3.0 there was no such key, and only a case on the CPU was ok with no device.
  const bool no_device = from.contains("device") && result.device.empty() && result.timer == "wall";
  result.on_host = from.value("on_host", result.status == status::ok && no_device);
  if (const json* found = find_key(from, "summaries")) {
    result.summaries = read<std::vector<summary_record>>(*found);
  }
  for (const auto& name : from.value("tuning", std::vector<std::string>{})) {
    for (auto& axis : result.axes) axis.tuning = axis.tuning || axis.name == name;
  }
  result.standing = read<std::optional<standing>>(from.value("standing", json()));
  const json units = from.value("units", json::object());
  for (named_figure& figure : result.values) {
    // Before 0.4.0 a file held no units, and the name of a rate said that it was one.
    figure.unit = units.value(figure.name, figure.name.ends_with("per_second") ? "/s" : "");
  }
  return result;
}

}  // namespace tare::io
