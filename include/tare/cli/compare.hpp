#pragma once

#include <cstddef>
#include <future>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <tare/cli/command.hpp>
#include <tare/cli/expected_cases.hpp>
#include <tare/cli/measure_options.hpp>
#include <tare/cli/report.hpp>
#include <tare/io/destination.hpp>
#include <tare/io/results_file.hpp>
#include <tare/io/saved_results.hpp>
#include <tare/report/compare/comparison_report.hpp>
#include <tare/report/markdown.hpp>
#include <tare/support/number.hpp>

namespace tare::cli {

struct compare_request {
  std::string old_file;
  std::string new_file;
  report::compare_options options;
  bool winners = false;
  std::string format = "table";
  std::string output{io::standard_output};
};

/// Eight tables of this many rows fit in a comment on GitHub, which takes 65,536 characters.
inline constexpr std::size_t most_markdown_rows = 40;

inline int compare(const compare_request& asked) {
  io::require_apart(asked.output, asked.old_file);
  io::require_apart(asked.output, asked.new_file);
  const io::destination output(asked.output);
  io::require_no_results(asked.output);
  auto reading = std::async(std::launch::async, io::read_results, asked.new_file);
  results before = io::read_results(asked.old_file);
  results after = reading.get();
  const std::vector<std::string> changes =
      asked.winners ? report::keep_winners(before, after) : std::vector<std::string>();

  const report::comparison found =
      report::compare(before, after, asked.options, expected_cases(before, after));
  if (!found.overlaps()) {
    const auto describe = [](const results& run) {
      return report::tally(run) + (run.cases.empty() ? "" : ", from " + case_name(run.cases[0]));
    };
    throw input_error(std::string("nothing to compare: ") +
                      (found.lost_gpu() ? "the new run timed nothing on a GPU"
                                        : "no case has a time in both runs") +
                      " (old: " + describe(before) + "; new: " + describe(after) + ")");
  }
  const bool markdown = asked.format == "markdown";
  report::document said = report::comparison_report(
      found, before.context, after.context,
      markdown ? most_markdown_rows : std::numeric_limits<std::size_t>::max());
  said.add(report::table{.title = "Other winners", .notes = changes});
  if (asked.format == "html") {
    output.write(io::html_comparison(said, before, after));
  } else {
    output.write(markdown ? report::markdown(said) : report::render(said));
  }
  return found.passes() ? exit_ok : exit_failed;
}

inline void add_compare_command(CLI::App& app, invocation& call) {
  CLI::App& command = *app.add_subcommand("compare", "Compare two results files, as a gate");
  const auto asked = std::make_shared<compare_request>();
  command.add_option("OLD", asked->old_file, "The results to compare with")->required();
  command.add_option("NEW", asked->new_file, "The results under test")->required();
  auto& options = asked->options;
  add_parsed_option(command, "--threshold", "PERCENT", "A slowdown past this fails (2%)",
                    [&](const std::string& typed) { options.threshold = parse_percent(typed); });
  command.add_flag_callback(
      "--strict", [&] { options.strict = true; }, "Missing cases and \"cannot tell\" fail too");
  command.add_flag("--winners", asked->winners, "Compare only the fastest variant of each problem");
  add_parsed_option(command, "--measure", "kernel|lifecycle", "Compare only one of the two",
                    [&](const std::string& typed) {
                      options.kernel = is_first_of(typed, "kernel", "lifecycle");
                      options.life_cycle = !options.kernel;
                    });
  add_parsed_option(command, "--noise", "PERCENT",
                    "A time's standard deviation between runs, in place of tare's own figures",
                    [&](const std::string& typed) { options.noise = parse_percent(typed); });
  command.add_option("--format", asked->format, "Markdown suits a pull request")
      ->check(CLI::IsMember({"table", "markdown", "html"}));
  add_output_option(command, asked->output);
  command.footer(
      "Exits 1 on a slowdown, a broken or vanished case or a fallback to the CPU, and 2 if nothing "
      "overlaps.");
  command.callback([asked, &call] { call.status = compare(*asked); });
}

}  // namespace tare::cli
