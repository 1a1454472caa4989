#pragma once

// The command line of a program that links tare::nvbench: NVBench's options, over tare's `run`.

#include <tare/nvbench/idle_options.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/app.hpp>
#include <tare/nvbench/api/main.hpp>
#include <tare/support/system_file.hpp>

namespace tare::front {

inline constexpr const char* axis_help = R"(-a gives an axis other values:

  -a Size=4096            one value
  -a 'Size=[1,2,4]'       a list
  -a 'Size=[2:10:2]'      a range with its end; the stride is 1 unless it is given
  -a 'Size[pow2]=[8:12]'  exponents of two, for an axis of integers
  -a 'T=[I32,F64]'        some of a type axis's types, by the names that --list shows

After a -b it applies to that benchmark, and before any -b to all that have the axis.
)";

/// As this process was started. A worker needs the words that the suite's main function took out.
inline std::vector<std::string> whole_command() {
  const std::string line = detail::system_file("/proc/self/cmdline");
  std::vector<std::string> words;
  for (std::size_t at = 0; at < line.size(); at += words.back().size() + 1) {
    words.emplace_back(line.c_str() + at);
  }
  return words;
}

class suite_program final : public program {
 public:
  suite_program(std::vector<std::string> arguments, device_code code)
      : arguments_(std::move(arguments)), code_(std::move(code)) {
    if (arguments_.empty()) arguments_.emplace_back("benchmark");
    const int status = cli::exit_status_of([&] { return read_command(); });
    if (status != cli::exit_ok || !task_) {
      task_ = [status] { return status; };
      runs_cases_ = false;
    }
  }

  [[nodiscard]] bool runs_cases() const override { return runs_cases_; }

  void choose_device() override {
    // If it cannot be had, the run says so.
    if (const auto device = worker_ ? worker_->device() : asked_.sweep.devices.first()) {
      detail::forget(cudaSetDevice(*device));
    }
  }

  int run() override { return cli::exit_status_of(task_); }

 private:
  /// The options that are not for measuring.
  struct output_options {
    std::vector<std::string> json;
    std::vector<std::string> json_with_samples;
    std::vector<std::string> markdown;
    bool quiet = false;
    bool list = false;
    bool list_benchmarks = false;
    bool list_devices = false;
    bool explain_axes = false;
  };

  /// Sets `task_`, unless nothing is left to do.
  int read_command() {
    const std::vector<std::string> words(arguments_.begin() + 1, arguments_.end());
    if (!words.empty() && (words[0] == "report" || words[0] == "compare" || words[0] == "merge")) {
      task_ = [this] { return cli::main(arguments_); };
      return cli::exit_ok;
    }
    CLI::App command("Runs NVBench benchmarks with tare.", arguments_.front());
    command.set_version_flag("--version", std::string("tare ") + version);
    command.footer(
        "NVBench's other options are accepted, and say what tare does instead.\n"
        "As the first word, report, compare and merge are tare's commands for results files.");
    // What tare's own registry holds has another command line.
    const std::size_t workloads = detail::registered().entries.size();
    detail::registered().studies.clear();
    const auto note_what_was_given = add_tare_options(command);
    const scoped_options scoped(command);
    const idle_options idle(command);
    output_options outputs;
    add_output_options(command, outputs);
    try {
      cli::require_values(command, words);
      command.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes the last first
    } catch (const CLI::Success& request) {
      return command.exit(request);
    }
    chosen_ = scoped.choose();
    if (const auto answer = answer_to_query(outputs)) {
      io::write_file(std::string(io::standard_output), *answer);
      return cli::exit_ok;
    }
    prepare_run();
    note_what_was_given();
    // With NVBench's timer, its cache too: the times can then be held against NVBench's own.
    if (asked_.timer == event_timer::name && command.count("--cache") == 0) {
      asked_.request.settings.cache = cache_state::dirty;
    }
    for (auto& word : scoped.measuring_words()) asked_.pass_options.push_back(std::move(word));
    request_outputs(outputs);
    if (worker_) return cli::exit_ok;
    for (const std::string& line : idle.notices()) cli::say(line);
    if (workloads > 0) {
      cli::say("what TARE_REGISTER has added is not run: that needs a program with tare::main");
    }
    return cli::exit_ok;
  }

  /// Those of tare's `run`, less the ones that are for workloads or whose names NVBench uses.
  std::function<void()> add_tare_options(CLI::App& command) {
    asked_.nvbench = true;
    asked_.cpu_fallback = false;
    asked_.sweep.timeout_option = "--hang-timeout";
    auto note_what_was_given = cli::add_run_options(command, asked_);
    for (CLI::App* group : command.get_subcommands([](CLI::App*) { return true; })) {
      for (const char* name : {"--study", "--workload", "--memory", "--size", "--axis", "--devices",
                               "--measure", "--iterations", "--json"}) {
        if (CLI::Option* option = group->get_option_no_throw(name)) group->remove_option(option);
      }
    }
    return note_what_was_given;
  }

  void add_output_options(CLI::App& command, output_options& outputs) {
    CLI::App& files = *command.get_option_group("Output");
    const auto add_file = [&](const char* names, auto& paths, const char* help) {
      files.add_option(names, paths, help)->type_name("FILE")->allow_extra_args(false);
    };
    add_file("--json", outputs.json, "Write NVBench's format; a FILE may be stdout or stderr");
    add_file("--jsonbin", outputs.json_with_samples, "The same, with the samples in FILE-bin/");
    add_file("--tare-json", asked_.json, "Write tare's results file");
    add_file("--md,--markdown", outputs.markdown, "Also write the results as markdown");
    files.add_flag("-q,--quiet", outputs.quiet, "Print no table");
    command.add_flag("-l,--list", outputs.list, "List the GPUs and the benchmarks");
    command.add_flag("--jsonlist-benches", outputs.list_benchmarks, "List the benchmarks as JSON");
    command.add_flag("--jsonlist-devices", outputs.list_devices, "List the GPUs as JSON");
    command.add_flag("--help-axis,--help-axes", outputs.explain_axes, "Explain -a");
  }

  [[nodiscard]] std::optional<std::string> answer_to_query(const output_options& outputs) const {
    if (outputs.explain_axes) return axis_help;
    if (outputs.list) return list_text(all_devices(), chosen_);
    io::json lists;
    if (outputs.list_devices) lists["devices"] = devices_json(all_devices(), code_.architectures);
    if (outputs.list_benchmarks) lists["benchmarks"] = benchmarks_json(chosen_);
    return lists.is_null() ? std::nullopt : std::optional(indented(lists));
  }

  /// NVBench's names for the standard streams.
  static std::string path_of(const std::string& typed) {
    if (typed == "stdout") return std::string(io::standard_output);
    return typed == "stderr" ? "/dev/stderr" : typed;
  }

  void request_outputs(const output_options& outputs) {
    std::vector<cli::output> wanted;
    const auto add_json = [&](const std::string& path, const std::string& folder) {
      wanted.push_back({path, [this, folder](const results& run) {
                          return json_writer(run, folder).text(runs_, code_.architectures);
                        }});
      if (asked_.nvbench_json.empty() && !io::is_stream(path)) asked_.nvbench_json = path;
    };
    for (const std::string& path : outputs.json) add_json(path_of(path), "");
    for (const std::string& path : outputs.json_with_samples) {
      const std::string folder = samples_folder(path);
      if (io::is_stream(path_of(path))) {
        throw input_error("--jsonbin needs a file, beside which to put the samples");
      }
      if (std::filesystem::exists(folder) && !std::filesystem::is_directory(folder)) {
        throw io::file_error("write", folder, ENOTDIR);
      }
      add_json(path, folder);
    }
    for (const std::string& path : outputs.markdown) {
      wanted.push_back(
          {path_of(path), [this](const results& run) {
             return cli::format_named("markdown", asked_.request.shown.options).content(run);
           }});
    }
    for (cli::output& each : asked_.request.outputs)
      wanted.push_back({path_of(each.path), each.content});
    // An output that goes there takes the table's place.
    if (outputs.quiet) {
      wanted.push_back({std::string(io::standard_output), [](const results&) { return ""; }});
    }
    asked_.request.outputs = std::move(wanted);
    asked_.json = path_of(asked_.json);
  }

  void prepare_run() {
    std::vector<int>& devices = asked_.sweep.devices.listed;
    const auto names_devices = [](const chosen_benchmark& each) { return !each.devices.empty(); };
    if (std::ranges::any_of(chosen_, names_devices)) {
      for (chosen_benchmark& each : chosen_) {
        if (each.devices.empty()) each.devices = {0};
        for (const int device : each.devices) {
          if (std::ranges::count(devices, device) == 0) devices.push_back(device);
        }
      }
    }
    runs_ = case_runs(chosen_);
    enrol(runs_, *code_.kernels, devices.size() > 1);
    runs_cases_ = worker_ || !asked_.sweep.use_workers();
    task_ = [this] {
      if (worker_) return cli::run_as_worker(asked_, *worker_), cli::exit_ok;
      cli::fill_standard_streams();
      const std::vector<std::string> command = whole_command();
      return cli::sweep(asked_, command.empty() ? arguments_ : command).run();
    };
  }

  std::vector<std::string> arguments_;
  device_code code_;
  std::optional<detail::worker> worker_ = detail::worker::of_this_process();
  cli::run_options asked_;
  std::vector<chosen_benchmark> chosen_;
  std::vector<case_run> runs_;
  std::function<int()> task_;
  bool runs_cases_ = false;
};

}  // namespace tare::front
