#pragma once

// The pages of a run and of a comparison. Beside its document, a run's page gets every case's
// figures, from which the script makes the plots that need no study.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/io/page_data.hpp>
#include <tare/report/run_report.hpp>
#include <tare/result/profile.hpp>
#include <tare/stats/histogram.hpp>

namespace tare::io {

namespace detail {

using context_rows = std::vector<std::vector<std::string>>;

/// `prefix` tells the two runs of a comparison apart.
inline void add_context(context_rows& rows, const run_context& context, const std::string& prefix) {
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) rows.push_back({prefix + name, value});
  };
  add("date", context.date);
  add("host", context.host);
  add("command", text::join(context.command, " "));
  for (const auto& device : context.devices) {
    add("device", text::join({device.name, std::to_string(device.multiprocessors) + " SMs",
                              (device.clock_is_highest ? "up to " : "rated at ") +
                                  report::text_in("Hz", device.sm_clock_hz),
                              text::bytes(static_cast<double>(device.l2_bytes)) + " of L2",
                              text::bytes(static_cast<double>(device.memory_bytes)), device.uuid}));
  }
  add("driver", context.driver);
  add("toolkit", context.toolkit);
  add("tare", context.tare);
  add("build", context.build_type);
  add("precision", text::percent(context.settings.precision, 2));
  add("budget", text::time(context.settings.budget));
  add("iterations", std::to_string(context.settings.iterations));
}

/// What a saved plot says that it was measured on.
inline std::string card_of(const results& run) {
  if (report::timed_only_the_cpu(run)) return "CPU, no GPU";
  std::vector<std::string> names;
  for (const auto& device : run.context.devices) {
    if (std::ranges::count(names, device.name) == 0) names.push_back(device.name);
  }
  return text::join(names);
}

/// The figures that can be plotted, each under a key of its own.
inline std::vector<report::figure> plotted_figures(const results& run,
                                                   const report::options& asked) {
  const report::case_list ok = report::ok_cases(report::all_cases(run));
  std::vector<report::figure> kept;
  for (report::figure& each : report::figures_of(ok, report::speed_ups_of(run, asked))) {
    const auto has_it = [&](const case_result* result) { return each.read(*result).has_value(); };
    const bool plots = !each.key.empty() && each.group != report::figure_group::data;
    if (!plots || std::ranges::none_of(ok, has_it)) continue;
    while (std::ranges::count(kept, each.key, &report::figure::key) > 0) each.key += "_";
    kept.push_back(std::move(each));
  }
  return kept;
}

inline void add_histogram(json_text& drawn, const kernel_time& time) {
  constexpr std::size_t most_bins = 26;
  std::vector<double> samples = time.samples;
  std::erase_if(samples, [](double sample) { return !std::isfinite(sample); });
  if (samples.size() < 2) return;
  const stats::histogram found = stats::histogram_of(samples, time.resolution, most_bins);
  json_text bins;
  bins.add("low", found.low).add("high", found.high).add("counts", found.counts);
  drawn.add_text("histogram", bins.text());
}

/// Each figure, with its key as JSON.
using keyed_figures = std::vector<std::pair<report::figure, std::string>>;

inline void add_figures(json_text& drawn, const case_result& result, const keyed_figures& figures) {
  std::string members;
  for (const auto& [each, quoted_key] : figures) {
    const report::reading found = each.read(result);
    if (!found) continue;
    members.append(members.empty() ? "" : ",").append(quoted_key).append(":[");
    members.append(drawn_number(found->median));
    if (found->low)
      members.append("," + drawn_number(found->low) + "," + drawn_number(found->high));
    members += ']';
  }
  drawn.add_text("figures", "{" + members + "}");
  drawn.add("work", std::vector{result.work.bytes, result.work.flops, result.work.items});
  if (!result.kernel) return;
  add_histogram(drawn, *result.kernel);
  const double compute = report::compute_peak(result);
  if (result.peak_bytes_per_second.value_or(0) > 0 && compute > 0 &&
      !report::above_compute_peak(result)) {
    json_text roof;
    roof.add("bandwidth", result.peak_bytes_per_second).add("compute", compute);
    roof.add("arithmetic", std::string(report::label_of(result.work.arithmetic)));
    drawn.add_text("roof", roof.text());
  }
}

/// `ratio` is to the life cycle under the policy that is its label.
inline void add_life_cycle(json_text& drawn, const case_result& result,
                           const report::figure& ratio) {
  std::vector<double> phases;
  for (const auto& [name, phase] : life_cycle_phases) phases.push_back(*result.phases.*phase);
  drawn.add("phases", phases).add("total", result.phases->total);
  if (!report::figure_named("setup_time").text(result).empty())
    drawn.add("setup", result.setup_time);
  if (ratio.read(result))
    drawn.add("cycle_ratio", ratio.text(result)).add("cycle_base", ratio.label);
}

/// A case has no samples here, which would make the page ten times as large.
inline std::vector<std::string> drawn_cases(const results& run,
                                            const std::vector<report::figure>& figures) {
  keyed_figures keyed;
  for (const report::figure& each : figures) keyed.emplace_back(each, dump(each.key));
  std::vector<std::string> cases(run.cases.size());
  for (const auto& workload : report::group_by(report::all_cases(run), &case_result::workload)) {
    const std::string policy = report::usual_policy(workload.cases);
    const report::figure ratio = report::beside_policy(workload.cases, policy)
                                     .ratio(report::figure_named("phase_total"), policy);
    for (const case_result* result : workload.cases) {
      json_text drawn = page_data::case_heading(*result);
      if (result->status == status::ok) add_figures(drawn, *result, keyed);
      if (result->status == status::ok && result->phases) add_life_cycle(drawn, *result, ratio);
      cases[static_cast<std::size_t>(result - run.cases.data())] = drawn.text();
    }
  }
  return cases;
}

inline std::string drawn_tree(const case_result& result, std::size_t number) {
  const profile& recorded = *result.profile;
  std::vector<std::string> nodes;
  for (const profile_node& node : recorded.tree) {
    json_text drawn;
    drawn.add("label", label_of(node)).add("full", node.full_name).add("depth", node.depth);
    drawn.add("calls", node.calls).add("host", node.host).add("device", node.device);
    drawn.add("each", std::vector{node.min, node.mean, node.max, node.deviation()});
    nodes.push_back(drawn.text());
  }
  std::vector<std::string> findings = report::summary_lines(recorded);
  for (const auto& each : recorded.findings) findings.push_back(each.text);
  json_text drawn;
  drawn.add("name", case_name(result)).add("case", number).add("findings", findings);
  return drawn.add_list("nodes", nodes).text();
}

/// The tally joins the opening, and a profile's lists become tables.
inline report::document page_document(const results& run, report::options asked) {
  asked.verbose = true;
  report::document content = report::overview(run, asked);
  if (content.conclusion().empty() && run.cases.size() == 1 && run.cases[0].profile) {
    content.blocks.insert(
        content.blocks.begin(),
        report::block{report::paragraph{report::profile_conclusion(*run.cases[0].profile),
                                        report::paragraph_role::conclusion}});
  }
  const auto role = content.conclusion().empty() ? report::paragraph_role::conclusion
                                                 : report::paragraph_role::note;
  const auto opening = static_cast<std::ptrdiff_t>(report::html::opening_blocks(content));
  content.blocks.insert(content.blocks.begin() + opening,
                        report::block{report::paragraph{report::tally(run), role}});
  for (const auto& result : run.cases) {
    if (!result.profile) continue;
    const profile without_tree{.spans = result.profile->spans, .log = result.profile->log};
    for (auto& each : report::profile_tables(without_tree)) {
      each.title = case_name(result) + ": " + each.title;
      content.add(std::move(each), report::shown::in_detail);
    }
  }
  return content;
}

/// Adds what every page has. Cases stand one to a line, where io/gpu_times.hpp looks for them.
inline std::string finish_page(json_text& drawn, const std::string& title, const results& run,
                               const report::document& content, const page_data& data,
                               const std::vector<std::string>& cases, const context_rows& context) {
  std::vector<std::string> phases;
  for (const auto& [name, phase] : life_cycle_phases) phases.emplace_back(name);
  drawn.add("title", title).add("card", card_of(run)).add("date", run.context.date);
  drawn.add("kernel", report::figure_named("median").key).add("phases", phases);
  drawn.add("context", context).add_text("units", data.units_text());
  drawn.add_text("cases", "[\n" + text::join(cases, ",\n") + "\n]");
  return report::html::page(title, content, drawn.text());
}

}  // namespace detail

inline std::string html_report(const results& run, const report::options& asked) {
  const report::document content = detail::page_document(run, asked);
  page_data data;
  std::vector<std::string> trees;
  for (const auto& result : run.cases) {
    const std::size_t number = data.number_of(result);
    if (result.profile) trees.push_back(detail::drawn_tree(result, number));
  }
  const std::vector<report::figure> figures = detail::plotted_figures(run, asked);
  std::vector<std::string> described;
  for (const report::figure& each : figures) {
    json_text one;
    one.add("key", each.key).add("label", each.label).add("unit", data.use_unit(each.unit));
    described.push_back(one.add("rate", each.unit.ends_with("/s")).text());
  }
  std::vector<std::string> leads;
  for (const auto& [workload, figure, axis] : content.leads) {
    leads.push_back(dump(workload) + ":" +
                    json_text().add("figure", figure).add("axis", axis).text());
  }
  json_text drawn;
  drawn.add_list("blocks", data.blocks_of(content), ",\n").add_list("figures", described);
  drawn.add_text("leads", "{" + text::join(leads, ",") + "}").add_list("trees", trees, ",\n");
  detail::context_rows context;
  detail::add_context(context, run.context, "");
  const std::string& study = run.context.study;
  return detail::finish_page(drawn, study.empty() ? "tare report" : "tare: the " + study + " study",
                             run, content, data, detail::drawn_cases(run, figures), context);
}

/// The page of `content`, which compares two runs.
inline std::string html_comparison(const report::document& content, const results& before,
                                   const results& after) {
  page_data data;
  json_text drawn;
  drawn.add_list("blocks", data.blocks_of(content), ",\n");
  drawn.add_text("figures", "[]").add_text("leads", "{}").add_text("trees", "[]");
  std::vector<std::string> cases;
  for (const case_result* each : data.cases())
    cases.push_back(page_data::case_heading(*each).text());
  detail::context_rows context;
  detail::add_context(context, before.context, "old ");
  detail::add_context(context, after.context, "new ");
  return detail::finish_page(drawn, "tare: two runs compared", after, content, data, cases,
                             context);
}

}  // namespace tare::io
