#pragma once

#include <fcntl.h>

#include <algorithm>
#include <csignal>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/outputs.hpp>
#include <tare/cli/progress.hpp>
#include <tare/cli/run_options.hpp>
#include <tare/cli/shard_work.hpp>
#include <tare/io/gpu_times.hpp>
#include <tare/sweep/in_process.hpp>
#include <tare/sweep/ledger.hpp>
#include <tare/sweep/worker.hpp>
#include <tare/sweep/worker_pool.hpp>

namespace tare::cli {

/// With no GPU and no policy named, the same workloads run on the CPU, at a size that takes
/// seconds. Returns whether that is so.
inline bool fall_back_to_host(run_options& asked, const detail::site& here) {
  constexpr double short_budget = 0.2;
  if (here.gpus > 0 || !asked.cpu_fallback || !asked.selection.memory.empty()) return false;
  asked.selection.memory = host::name;
  asked.selection.default_size = "small";
  double& budget = asked.request.settings.budget;
  if (!asked.budget_given) budget = std::min(budget, short_budget);
  return true;
}

inline void run_as_worker(run_options asked, detail::worker& self) {
  const auto& known = detail::registered();
  fall_back_to_host(asked, self.greet());
  const detail::plan cases = detail::select(known, asked.selection);
  detail::case_runner runner(cases, asked.request.settings);
  self.serve(runner);
}

/// If a standard stream is closed, the journal would get its number, and with it every message.
inline void fill_standard_streams() {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; ++number) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

inline output_list outputs_of(const run_options& asked) {
  std::vector<output> outputs = asked.request.outputs;
  if (!asked.json.empty()) outputs.insert(outputs.begin(), {asked.json, io::results_text});
  const format shown = format_named(asked.format, asked.request.shown.options);
  if (std::ranges::none_of(outputs, io::is_standard_output, &output::path)) {
    outputs.push_back({std::string(io::standard_output), shown.content});
  }
  return output_list(outputs);
}

/// One call of `run` or `tune`, in the process that the user started. Bad input is refused as its
/// members are made, which is before any worker starts.
class sweep {
 public:
  sweep(run_options asked, std::vector<std::string> command)
      : asked_(std::move(asked)), command_(std::move(command)) {}

  /// Returns the exit status.
  int run() {
    detail::validate(asked_.request.settings);
    const bool use_workers = asked_.sweep.use_workers();
    for (const auto& check : asked_.request.checks) check();
    if (use_workers) {
      workers_.emplace(command_, asked_.sweep.devices, asked_.sweep.time_limit());
    }
    run_context context = settle();
    const std::size_t total = context.sweep.shard_cases = work_.indices.size();
    finished_.open(context, work_.indices);
    if (finished_.size() > 0) say("resuming with " + progress_of(total) + " done");
    const std::unique_ptr<detail::case_source> source = work_.source(finished_);
    if (!source->done()) finished_.start();
    try {
      measure(*source, total);
    } catch (const std::exception& why) {
      return stop(why.what() + (", with " + progress_of(total)) + " done");
    }
    return finish();
  }

 private:
  /// Finds the devices, and with them the cases.
  run_context settle() {
    const std::string program = detail::program_digest();  // while the workers start
    const std::vector<library_build> linked = libraries_.take_new();
    const detail::device_choice& devices = asked_.sweep.devices;
    const detail::site here = workers_ ? workers_->meet() : detail::open_site(devices.first());
    devices.require_found(here, devices.first());
    if (here.gpus == 0 && asked_.selection.search)
      throw input_error("tune needs a GPU: " + here.absence);
    if (here.gpus == 0) protect_gpu_times(here.absence);
    run_context context = here.context;
    if (fall_back_to_host(asked_, here)) {
      context.fallback = here.absence;
      say(here.absence + "; timing the CPU references under the host policy");
      cases_ = detail::select(detail::registered(), asked_.selection);
      work_ = work_of(cases_, asked_);
    }
    context.command = command_;
    context.timer = asked_.timer;
    context.settings = asked_.request.settings;
    context.study = asked_.study;
    context.nvbench = asked_.nvbench;
    context.sweep = {.program = program,
                     .selection = detail::selection_digest(cases_),
                     .cases = cases_.size(),
                     .shard = asked_.shard,
                     .options = asked_.pass_options,
                     .libraries = linked};
    return context;
  }

  /// With no GPU, only a run that asked for the CPU alone may replace the times of a GPU.
  void protect_gpu_times(const std::string& absence) const {
    bool wanted_gpu = asked_.selection.memory.empty();
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      wanted_gpu = wanted_gpu || !cases_.memory(index).on_host;
    }
    if (!wanted_gpu) return;
    for (const auto& each : outputs_.files) {
      io::require_no_gpu_times(each.place.path(), "this run has " + absence);
    }
  }

  void measure(detail::case_source& source, std::size_t total) {
    const std::size_t earlier = finished_.size();
    const progress_bar bar(std::max<std::size_t>(total - earlier, 1));
    const detail::sweep_events events{
        .started =
            [&](std::size_t index) {
              bar.show(finished_.size() - earlier, case_name(cases_.named(index)));
            },
        .loaded = [&](const std::vector<library_build>& builds) { finished_.note(builds); },
        .trouble =
            [&](const std::string& what) {
              bar.clear();
              say(what);
            }};
    if (workers_) {
      workers_->run(source, events);
    } else {
      detail::run_in_process(source, asked_.request.settings, libraries_, events);
    }
  }

  [[nodiscard]] std::string progress_of(std::size_t total) const {
    return std::to_string(finished_.size()) + " of " + std::to_string(total) + " cases";
  }

  void offer_resume() const {
    const std::string path = finished_.journal_path();
    if (!path.empty()) say("'" + path + "' keeps the finished cases: add --resume to go on");
  }

  /// No file is written for an unfinished run: it would replace an older one, and pass for whole.
  int stop(const std::string& cause) {
    workers_.reset();
    say(cause);
    offer_resume();
    if (finished_.size() > 0) write_each(outputs_.streams, finished_.in_order());
    // Ending by the signal is what stops a shell's loop.
    if (const int signal = detail::interruption::caught()) static_cast<void>(std::raise(signal));
    return exit_failed;
  }

  int finish() {
    if (workers_) workers_->dismiss();
    const results& run = finished_.in_order();
    const bool saved = write_each(outputs_.files, run);
    if (saved) {
      finished_.remove_journal();
    } else {
      offer_resume();
    }
    if (!write_each(outputs_.streams, run) || !saved) return exit_usage;
    const bool failed = std::ranges::count(run.cases, status::failed, &case_result::status) > 0;
    return failed ? exit_failed : exit_ok;
  }

  run_options asked_;
  std::vector<std::string> command_;
  detail::timer_request known_timer_ = detail::select_timer(detail::registered(), asked_.timer);
  detail::plan cases_ = detail::select(detail::registered(), asked_.selection);
  shard_work work_ = work_of(cases_, asked_);
  output_list outputs_ = outputs_of(asked_);
  detail::ledger finished_{journalled_output(outputs_), asked_.results_file(), asked_.sweep.resume};
  detail::library_watch libraries_;
  std::optional<detail::worker_pool> workers_;
};

/// Gives a subcommand the options of `run`, and makes it sweep with them. `adjust` is called once
/// they are known.
inline void add_sweep(CLI::App& command, invocation& call,
                      const std::shared_ptr<run_options>& asked,
                      const std::function<void()>& adjust) {
  const auto note_what_was_given = add_run_options(command, *asked);
  command.callback([asked, note_what_was_given, adjust, &call] {
    note_what_was_given();
    adjust();
    if (auto self = detail::worker::of_this_process()) {
      run_as_worker(*asked, *self);
    } else {
      fill_standard_streams();
      call.status = sweep(*asked, call.arguments).run();
    }
  });
}

inline void add_run_command(CLI::App& app, invocation& call) {
  add_sweep(*app.add_subcommand("run", "Measure the selected cases (the default)"), call,
            std::make_shared<run_options>(), [] {});
}

}  // namespace tare::cli
