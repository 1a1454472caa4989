#pragma once

// NVBench's options that apply to the benchmark of the last `-b`, or before any `-b` to all.

#include <tare/nvbench/json_writer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/sweep_options.hpp>

namespace tare::front {

class scoped_options {
 public:
  explicit scoped_options(CLI::App& command) : command_(command) {
    benchmark_ = add("-b,--benchmark", "NAME|NUMBER", "Run this benchmark; may be repeated", {});
    axis_ = add("-a,--axis", "AXIS=VALUES", "Values of an axis: see --help-axis", set_axis);
    devices_ = add("-d,--devices,--device", "LIST|all", "Run each case on each of these GPUs (0)",
                   set_devices);
    add_option(
        "--timeout", "SECONDS", "End a case's sampling after this at the latest",
        [](case_options& to, const std::string& typed) { to.timeout = parse_seconds(typed); });
    add_option(
        "--min-samples,--target-samples", "N", "Sample until there are so many (10)",
        [](case_options& to, const std::string& typed) { to.min_samples = count_in(typed); });
    add_option("--skip-time", "SECONDS", "Skip a case that is quicker than this",
               [](case_options& to, const std::string& typed) { to.skip_time = limit_in(typed); });
    add_option(
        "--cold-warmup-runs", "N", "Runs before the samples (1)",
        [](case_options& to, const std::string& typed) { to.warmup_runs = count_in(typed); });
    add_option(
        "--cold-max-warmup-walltime", "SECONDS", "End those runs after this",
        [](case_options& to, const std::string& typed) { to.warmup_time = limit_in(typed); });
    add_option("--profile,--run-once", "", "One run of each case and no time, for a profiler",
               [](case_options& to, const std::string& /*typed*/) { to.once = true; });
  }

  /// The benchmarks that the parsed command line means. Throws `input_error`.
  [[nodiscard]] std::vector<chosen_benchmark> choose() const {
    const std::vector<given> all = in_order();
    const auto names_benchmark = [&](const given& each) { return each.option == benchmark_; };
    std::vector<chosen_benchmark> chosen;
    std::vector<std::size_t> starts;  // of each -b's benchmarks
    if (std::ranges::none_of(all, names_benchmark)) {
      for (const auto& each : benchmarks()) chosen.emplace_back(each);
    }
    for (const given& each : all) {
      if (!names_benchmark(each)) continue;
      starts.push_back(chosen.size());
      for (auto& found : choose_benchmarks(each.value)) chosen.push_back(std::move(found));
    }
    starts.push_back(chosen.size());
    std::span<chosen_benchmark> scope(chosen.data(), chosen.size());
    for (auto start = starts.begin(); const given& each : all) {
      if (names_benchmark(each)) {
        scope = {chosen.data() + start[0], start[1] - start[0]};
        ++start;
        continue;
      }
      try {
        appliers_.at(each.option)(scope, each.value);
      } catch (const input_error& why) {
        throw input_error("in " + each.text() + ": " + why.what());
      }
    }
    return chosen;
  }

  /// Those that shape a measurement, as typed, so that a run is not resumed with others.
  [[nodiscard]] std::vector<std::string> measuring_words() const {
    std::vector<std::string> words;
    std::string scope;
    for (const given& each : in_order()) {
      if (each.option == benchmark_) {
        scope = each.text() + " ";
      } else if (each.option != axis_ && each.option != devices_) {
        words.push_back(scope + each.text());
      }
    }
    return words;
  }

 private:
  using scope_applier = std::function<void(std::span<chosen_benchmark>, const std::string&)>;

  struct given {
    const CLI::Option* option;
    std::string value;

    [[nodiscard]] std::string text() const {
      return option->get_name() + (option->get_expected_max() == 0 ? "" : " " + value);
    }
  };

  static std::int64_t count_in(const std::string& typed) {
    auto count = detail::axis_of_type<std::int64_t>("it");
    count.lowest = 0;
    return std::get<std::int64_t>(count.checked(parse_number(typed), typed));
  }

  /// A time, or for no limit 0 or a negative number.
  static double limit_in(const std::string& typed) {
    const auto plain = detail::plain_number(typed);
    return plain ? static_cast<double>(*plain) : parse_seconds(typed);
  }

  /// It sets the axis in those of the benchmarks that have it.
  static void set_axis(std::span<chosen_benchmark> scope, const std::string& typed) {
    const axis_override values(typed);
    bool used = false;
    std::vector<suite_axis> known;
    for (chosen_benchmark& each : scope) {
      used = values.apply(each) || used;
      for (const suite_axis& axis : each.axes) known.push_back({axis.name});
    }
    if (used) return;
    throw input_error("there is no axis " + text::in_quotes(values.name()) +
                      "; there are: " + detail::names_of(known));
  }

  static void set_devices(std::span<chosen_benchmark> scope, std::string typed) {
    if (typed.starts_with('[') && typed.ends_with(']')) typed = typed.substr(1, typed.size() - 2);
    detail::device_choice devices = cli::parse_devices(typed);
    if (devices.all) {
      const gpu_census found = count_gpus();
      if (found.count == 0) throw input_error(found.absence);
      devices.listed.resize(static_cast<std::size_t>(found.count));
      std::iota(devices.listed.begin(), devices.listed.end(), 0);
    }
    for (chosen_benchmark& each : scope) each.devices = devices.listed;
  }

  /// With no `kind` of value it is a flag.
  const CLI::Option* add(const char* names, const std::string& kind, const std::string& help,
                         scope_applier apply) {
    CLI::Option* const option =
        kind.empty() ? command_.add_flag(names, help)
                     : command_.add_option(names, help)->type_name(kind)->expected(1);
    option->take_all()->group("For the last -b's benchmark, or before any -b for all");
    appliers_[option] = std::move(apply);
    return option;
  }

  void add_option(const char* names, const std::string& kind, const std::string& help,
                  void (*set)(case_options&, const std::string&)) {
    add(names, kind, help, [set](std::span<chosen_benchmark> scope, const std::string& typed) {
      for (chosen_benchmark& each : scope) set(each.options, typed);
    });
  }

  [[nodiscard]] std::vector<given> in_order() const {
    std::vector<given> all;
    std::map<const CLI::Option*, std::size_t> taken;
    for (const CLI::Option* option : command_.parse_order()) {
      if (appliers_.contains(option))
        all.push_back({option, option->results().at(taken[option]++)});
    }
    return all;
  }

  CLI::App& command_;
  std::map<const CLI::Option*, scope_applier> appliers_;
  const CLI::Option* benchmark_ = nullptr;
  const CLI::Option* axis_ = nullptr;
  const CLI::Option* devices_ = nullptr;
};

}  // namespace tare::front
