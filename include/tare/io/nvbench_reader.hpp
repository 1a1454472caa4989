#pragma once

// Reads the JSON that NVBench writes, and that an NVBench suite writes under tare.

#include <tare/io/nvbench_format.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <tare/stats/median.hpp>

namespace tare::io {

namespace nvbench_format {

/// The timer of NVBench's own readings. No timer of tare's has this name, so a comparison says that
/// the two differ.
inline constexpr const char* peer_timer = "nvbench";

/// The value under a key, which must be there.
inline const json& required(const json& object, const char* key) {
  const json* const found = object.is_object() ? find_key(object, key) : nullptr;
  if (found == nullptr) throw input_error(std::string("it has no ") + key);
  return *found;
}

/// NVBench writes null for an empty list.
inline const json::array_t& list_at(const json& object, const char* key) {
  static const json::array_t none;
  const json* const found = find_key(object, key);
  return found == nullptr || found->is_null() ? none : found->get_ref<const json::array_t&>();
}

/// Its files name no UUID. One is made up where there are several GPUs to tell apart.
inline device_info read_device(const json& from, bool several) {
  device_info card;
  card.index = read<int>(required(from, "id"));
  card.name = from.value("name", "");
  card.uuid = several ? "device " + std::to_string(card.index) : "";
  card.compute_capability = from.value("sm_version", 0) / 10;
  card.ecc = from.value("ecc_state", false);
  each_device_fact([&](const char* key, auto member) {
    using fact = std::remove_reference_t<decltype(card.*member)>;
    if (const json* found = find_key(from, key)) card.*member = read<fact>(*found);
  });
  return card;
}

inline summary_record read_summary(const json& from) {
  summary_record summary{required(from, "tag").get<std::string>(), {}};
  for (const std::string_view key : summary_strings) {
    if (const json* found = find_key(from, key)) {
      summary.items.push_back({std::string(key), "string", found->get<std::string>()});
    }
  }
  for (const json& item : list_at(from, "data")) {
    // Releases have written a noise that is not finite as null.
    if (!required(item, "value").is_null()) summary.items.push_back(read<summary_item>(item));
  }
  return summary;
}

/// The samples that `--jsonbin` wrote; none if their file has gone. It is looked for beside the
/// JSON first, since the two may have moved together.
inline std::vector<double> read_samples(const case_result& result, const std::string& json_path) {
  namespace fs = std::filesystem;
  const std::string tag = tag_names(result.on_host).samples_file();
  const summary_item* const named = find_item(result, tag, "filename");
  const auto count = number_in(find_item(result, tag, "size"));
  if (named == nullptr || !count) return {};
  const fs::path given = named->value;
  const fs::path folder = fs::path(json_path).parent_path();
  for (const fs::path& path : {fs::path(json_path + "-bin") / given.filename(),
                               folder / given.parent_path().filename() / given.filename()}) {
    std::error_code absent;
    const auto bytes = fs::file_size(path, absent);
    if (absent || static_cast<double>(bytes) != *count * sizeof(float)) continue;
    std::vector<float> times(bytes / sizeof(float));
    std::ifstream file(path, std::ios::binary);
    const auto sound = [](float time) { return std::isfinite(time) && time >= 0; };
    if (file.read(reinterpret_cast<char*>(times.data()), static_cast<std::streamsize>(bytes)) &&
        std::ranges::all_of(times, sound)) {
      return {times.begin(), times.end()};
    }
  }
  return {};
}

inline std::optional<double> figure(const case_result& result, const std::string& tag) {
  const auto value = number_in(find_item(result, tag, "value"));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

/// Fills in the kernel time and the work from the summaries.
inline void read_times(case_result& result, const std::string& json_path) {
  const tag_names tags(result.on_host);
  const auto mean = figure(result, tags.times + "mean");
  if (!mean) return add_reason(result, not_timed + std::string(": the file has no time for it"));
  result.timer = peer_timer;
  add_reason(result,
             "These times are NVBench's own. The timers differ from tare's, which read less for "
             "a short kernel.");
  kernel_time& time = result.kernel.emplace();
  time.stop = stats::stop_reason::precise;
  time.gated = true;
  time.cache = result.on_host ? cache_state::warm : cache_state::dirty;
  time.sm_clock_hz = figure(result, tags.pass + "sm_clock_rate/mean");
  time.samples = read_samples(result, json_path);
  if (!time.samples.empty()) {
    static_cast<stats::estimate&>(time) = stats::estimate_median(time.samples);
  } else {
    const auto median = figure(result, tags.times + "median");
    if (!median) add_reason(result, "The file has means, which stand in for medians.");
    time.median = median.value_or(*mean);
    const auto noise = figure(result, tags.times + "stdev/relative");
    if (const auto count = figure(result, tags.pass + "sample_size"); noise && count > 1) {
      // As for normal times, whose median is a quarter less sure than their mean.
      const double reach = 1.96 * (median ? 1.25 : 1) * *noise * *mean / std::sqrt(*count);
      time.low = std::max(time.median - reach, 0.0);
      time.high = time.median + reach;
    }
  }
  const auto amount = [&](const char* rate) {
    const double count = figure(result, tags.pass + rate).value_or(0) * *mean;
    return static_cast<std::size_t>(std::round(std::clamp(count, 0.0, 0x1p63)));
  };
  result.work.bytes = amount("bw/global/bytes_per_second");
  result.work.items = amount("bw/item_rate");
  result.sampling_time = figure(result, tags.pass + "walltime");
}

/// The case as tare had it, unless a script has changed the state's time since.
inline std::optional<case_result> own_case(const json& state, const case_result& stated) {
  const json* const own = find_key(state, own_key);
  if (own == nullptr) return std::nullopt;
  case_result result = read_case(*own);
  if (result.kernel && !result.kernel->samples.empty()) {
    const auto mean = figure(stated, tag_names(result.on_host).times + "mean");
    const double sampled = stats::moments_of(result.kernel->samples).mean;
    if (mean && std::abs(*mean - sampled) > 1e-6 * sampled) return std::nullopt;
  }
  result.summaries = stated.summaries;
  // Whoever writes the file again adds these anew.
  std::erase_if(result.summaries, [](const summary_record& each) {
    return each.tag.starts_with("nv/json/") || each.tag.starts_with("tare/");
  });
  return result;
}

inline case_result read_state(const json& benchmark, const json& state, const run_context& context,
                              const std::string& json_path) {
  case_result result{.workload = required(benchmark, "name").get<std::string>()};
  for (const json& each : list_at(state, "summaries")) {
    result.summaries.push_back(read_summary(each));
  }
  if (auto own = own_case(state, result)) return std::move(*own);

  result.on_host = find_item(result, tag_names(true).times + "mean", "value") != nullptr;
  const int device = state.value("device", 0);
  const auto card = std::ranges::find(context.devices, device, &device_info::index);
  if (!result.on_host && card != context.devices.end()) name_device(result, *card);
  if (list_at(benchmark, "devices").size() > 1) {
    result.axes.push_back({device_axis, std::int64_t{device}});
  }
  for (const json& each : list_at(state, "axis_values")) {
    const auto item = read<summary_item>(each);
    result.axes.push_back({item.name, value_of(item)});
  }
  if (state.value("is_skipped", false)) {
    result.status = status::skipped;
    result.reason = state.value("skip_reason", "");
    return result;
  }
  read_times(result, json_path);
  result.values = own_figures(result.summaries);
  return result;
}

inline run_context read_context(const json& document) {
  const json* const meta = find_key(document, "meta");
  if (const json* own = meta != nullptr ? find_key(*meta, own_key) : nullptr) {
    return read<run_context>(*own);
  }
  run_context context;
  context.nvbench = true;
  if (meta != nullptr) context.command = meta->value("argv", std::vector<std::string>{});
  const json::array_t& devices = list_at(document, "devices");
  for (const json& each : devices) context.devices.push_back(read_device(each, devices.size() > 1));
  return context;
}

}  // namespace nvbench_format

inline bool is_nvbench_file(const json& document) {
  return document.is_object() && document.contains("benchmarks") && document.contains("devices") &&
         !document.contains("format");
}

/// `path` is the document's own. Throws `input_error`, with the place of the fault.
inline results read_nvbench(const json& document, const std::string& path) {
  using nvbench_format::list_at;
  results run;
  std::string place = "NVBench's devices and meta";
  try {
    run.context = nvbench_format::read_context(document);
    place = "NVBench's benchmarks";
    for (const json& benchmark : list_at(document, "benchmarks")) {
      for (const json& state : list_at(benchmark, "states")) {
        place = "NVBench's state " + std::to_string(run.cases.size() + 1);
        run.cases.push_back(nvbench_format::read_state(benchmark, state, run.context, path));
      }
    }
  } catch (const std::exception&) {
    detail::rethrow_within(place);
  }
  return run;
}

}  // namespace tare::io
