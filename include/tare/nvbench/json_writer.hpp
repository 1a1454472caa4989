#pragma once

// A run in NVBench's format, for the scripts that read it.

#include <tare/nvbench/listing.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <tare/io/file.hpp>
#include <tare/report/caveats.hpp>
#include <tare/version.hpp>

namespace tare::front {

/// Over the lines, as NVBench's files are.
inline std::string indented(const io::json& document) {
  return document.dump(2, ' ', false, io::json::error_handler_t::replace) + "\n";
}

/// Where `--jsonbin` puts the samples of the JSON file at `path`.
inline std::string samples_folder(const std::string& path) { return path + "-bin"; }

class json_writer {
 public:
  /// With a `folder`, each case's samples are written there as the text is made.
  json_writer(const results& run, std::string folder) : run_(run), folder_(std::move(folder)) {}

  /// `runs` are those that the sweep was given. A shard has only some of their cases.
  std::string text(const std::vector<case_run>& runs, const std::vector<int>& architectures) {
    io::json list = io::json::array();
    auto next = run_.cases.begin();
    for (const case_run& each : runs) {
      if (&each == runs.data() || (&each)[-1].benchmark != each.benchmark) {
        list.push_back(benchmark_json(*each.benchmark, list.size()));
      }
      const std::optional<int> device = device_of(each);
      if (device) list.back()["devices"].push_back(*device);
      for (; next != run_.cases.end() && next->index < each.first + each.count; ++next) {
        list.back()["states"].push_back(state_json(each, *next));
      }
    }
    io::json meta{{"argv", run_.context.command}};
    meta["version"]["json"] = {{"major", 1}, {"minor", 0}, {"patch", 0}, {"string", "1.0.0"}};
    meta["version"]["tare"] = {{"string", version}};
    meta[io::nvbench_format::own_key] = io::write(run_.context);
    return indented({{"meta", std::move(meta)},
                     {"devices", devices_json(run_.context.devices, architectures)},
                     {"benchmarks", std::move(list)}});
  }

 private:
  static void add_options(io::json& object, const case_options& options) {
    object["min_samples"] = options.min_samples;
    object["cold_warmup_runs"] = options.warmup_runs;
    object["cold_max_warmup_walltime"] = options.warmup_time;
    object["skip_time"] = options.skip_time;
    object["timeout"] = options.timeout.value_or(case_options::usual_timeout);
  }

  static io::json benchmark_json(const chosen_benchmark& chosen, std::size_t number) {
    io::json object{{"name", chosen.source->name}, {"index", number}};
    add_options(object, chosen.options);
    object["devices"] = io::json::array();
    object["axes"] = axes_json(chosen, true);
    object["states"] = io::json::array();
    return object;
  }

  static io::json summary_json(const summary_record& summary) {
    io::json object{{"tag", summary.tag}};
    io::json data = io::json::array();
    for (const summary_item& item : summary.items) {
      if (item.type == "string" &&
          std::ranges::count(io::nvbench_format::summary_strings, item.name) > 0) {
        object[item.name] = item.value;
      } else {
        data.push_back(io::write(item));
      }
    }
    object["data"] = std::move(data);
    return object;
  }

  [[nodiscard]] std::optional<int> device_of(const case_run& run) const {
    const auto& cards = run_.context.devices;
    if (run.device || run.benchmark->options.cpu_only || cards.empty()) return run.device;
    return cards.front().index;
  }

  io::json state_json(const case_run& run, case_result result) {
    const chosen_benchmark& chosen = *run.benchmark;
    const suite_state state = chosen.state(*result.index - run.first);
    const std::optional<int> device = device_of(run);
    std::vector<std::string> words;
    if (device) words.push_back("Device=" + std::to_string(*device));
    io::json values = io::json::array();
    for (std::size_t at = 0; at < chosen.axes.size(); ++at) {
      const suite_axis& axis = chosen.axes[at];
      words.push_back(axis.name + (axis.powers_of_two ? "=2^" : "=") +
                      input_string(axis, state.values[at].value));
      values.push_back(io::write(io::nvbench_format::item_of(state.values[at])));
    }
    io::json object{{"name", text::join(words, " ")}};
    add_options(object, chosen.options);
    object["device"] = device.value_or(0);
    object["type_config_index"] = state.types;
    object["axis_values"] = std::move(values);
    object["summaries"] = summaries_json(result);
    object["is_skipped"] = result.status != status::ok;
    if (result.status != status::ok) {
      object["skip_reason"] =
          result.status == status::failed ? report::status_text(result) : result.reason;
    }
    result.summaries.clear();
    object[io::nvbench_format::own_key] = io::write_case(result);
    return object;
  }

  io::json summaries_json(const case_result& result) {
    using io::nvbench_format::item_of;
    io::json list = io::json::array();
    for (const summary_record& each : result.summaries) list.push_back(summary_json(each));
    for (const auto& [name, value, unit] : result.counters) {
      if (!value) continue;
      list.push_back(summary_json(
          {"tare/counters/" + name, {item_of({"name", name}), item_of({"value", *value})}}));
    }
    if (folder_.empty() || !result.kernel) return list;
    const std::vector<double>& samples = result.kernel->samples;
    list.push_back(summary_json({io::nvbench_format::tag_names(result.on_host).samples_file(),
                                 {{"name", "string", "Samples Times File"},
                                  {"hint", "string", "file/sample_times"},
                                  {"hide", "string", hidden_because},
                                  {"filename", "string", write_samples(samples)},
                                  {"size", "int64", std::to_string(samples.size())}}}));
    return list;
  }

  /// Returns the file's name.
  std::string write_samples(const std::vector<double>& samples) {
    static_assert(std::endian::native == std::endian::little);
    std::error_code fault;
    std::filesystem::create_directory(folder_, fault);
    if (fault) throw io::file_error("write", folder_, fault.value());
    std::vector<float> times;
    for (const double sample : samples) times.push_back(static_cast<float>(sample));
    std::string path = folder_ + "/" + std::to_string(files_++) + ".bin";
    io::write_file(path,
                   {reinterpret_cast<const char*>(times.data()), times.size() * sizeof(float)});
    return path;
  }

  const results& run_;
  std::string folder_;
  std::size_t files_ = 0;
};

}  // namespace tare::front
