#pragma once

// The report of the cache study: the levels, the sweeps and the published grid.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/workloads/cache/levels.hpp>

namespace tare::workloads::caches {

namespace detail {

using report::case_list;
using report::figure;

inline std::string capacity_text(const std::optional<capacity_range>& range) {
  return range ? text::bytes(range->low) + " to " + text::bytes(range->high) : "";
}

inline std::string text_if(const std::optional<double>& value, const char* unit) {
  return value ? report::text_in(unit, *value) : "";
}

inline report::table level_table(const device_info& device,
                                 const std::vector<memory_level>& levels) {
  if (levels.empty()) return {};
  report::table found{
      .title = "Levels of " + device.name,
      .rows = {{"level", "capacity", "stated", "bandwidth", "latency", "cycles"}},
      .notes = {"A capacity runs from the largest footprint that the level serves in full to "
                "the smallest that has the next level's speed. L1's is for one "
                "multiprocessor, beside its shared memory; bandwidths are for all."}};
  for (const auto& level : levels) {
    found.rows.push_back({level.name, capacity_text(level.capacity),
                          text::bytes(level.stated_bytes), text_if(level.bytes_per_second, "B/s"),
                          text_if(level.seconds, "s"),
                          level.cycles ? text::rounded(*level.cycles) : ""});
  }
  return found;
}

/// `L2 holds 27.0 MiB to 66.0 MiB, reads 9.12 TB/s, answers in 140 ns`
inline std::string level_finding(const memory_level& level) {
  std::vector<std::string> facts;
  if (level.capacity) facts.push_back("holds " + capacity_text(level.capacity));
  if (level.bytes_per_second) facts.push_back("reads " + text_if(level.bytes_per_second, "B/s"));
  if (level.seconds) facts.push_back("answers in " + text::time(*level.seconds));
  return level.name + " " + text::join(facts);
}

inline figure latency() {
  return {"", "latency of a load", "s", [](const case_result& r) {
            const auto nanoseconds = find_figure(r.values, "nanoseconds");
            return nanoseconds ? report::reading_of(*nanoseconds * 1e-9) : report::reading();
          }};
}

inline const figure& bandwidth() { return report::figure_named("bytes_per_second"); }

/// In bytes. A case that is not ok has only the footprint that it asked for.
inline report::dimension by_footprint(const device_info& device) {
  return {"footprint",
          {"bytes", "times_l2"},
          [l2 = static_cast<double>(device.l2_bytes)](
              const case_result& r) -> std::optional<axis_value> {
            if (const auto bytes = find_figure(r.values, "footprint")) return *bytes;
            if (const axis_value* bytes = find_axis(r.axes, "bytes")) return *bytes;
            const axis_value* times = find_axis(r.axes, "times_l2");
            if (times == nullptr) return std::nullopt;
            return as_real(*times).value_or(0) * l2;
          },
          "B"};
}

/// A band is the range in which a cache runs out, and a dashed line is a level's plateau.
inline report::chart level_chart(const std::string& title, const case_list& cases, const figure& y,
                                 const cache_curves& curves,
                                 std::optional<double> memory_level::* plateau) {
  report::chart drawn = report::chart_of(title, cases, by_footprint(curves.device), y);
  std::optional<double> from;
  for (const memory_level& level : memory_levels(curves)) {
    const auto& range = level.capacity;
    if (const auto height = level.*plateau) {
      drawn.guides.push_back({level.name + ": " + report::text_in(y.unit, *height), *height, from,
                              range ? std::optional(range->low) : std::nullopt});
    }
    if (range) drawn.bands.push_back({level.name + " ends", range->low, range->high});
    from = range ? std::optional(range->high) : std::nullopt;
  }
  return drawn;
}

/// Both sweeps side by side, by rising footprint. If other axes or policies vary, each is left to
/// its general table.
inline report::table sweep_table(const case_list& sweeps, const device_info& device) {
  const report::dimension footprint = by_footprint(device);
  case_list cases = report::cases_where(report::ok_cases(sweeps), [&](const case_result& r) {
    return footprint.value(r).has_value();
  });
  std::ranges::stable_sort(cases, {},
                           [&](const case_result* r) { return as_real(*footprint.value(*r)); });
  report::table sweep{.title = "Read bandwidth and latency against the footprint",
                      .rows = {{"footprint", "bandwidth", "latency", "cycles"}}};
  for (const auto& point :
       report::group_by(cases, [&](const case_result& r) { return footprint.text(r); })) {
    auto& row = sweep.rows.emplace_back(4);
    row[0] = text::bytes(*as_real(*footprint.value(*point.cases.front())));
    for (const auto& workload : report::group_by(point.cases, &case_result::workload)) {
      const case_result& first = *workload.cases.front();
      const report::naming others = report::naming_of(workload.cases, footprint.covers);
      if (!others.varying.empty()) return {};
      if (const auto cycles = find_figure(first.values, "cycles")) {
        row[2] = latency().text(first);
        row[3] = text::rounded(*cycles);
      } else {
        row[1] = text_if(bandwidth().value(first), "B/s");
      }
    }
    sweep.cases.push_back(point.cases);
  }
  return sweep;
}

inline report::table bandwidth_grid(const std::string& title, const case_list& cases,
                                    const report::dimension& across) {
  return report::cross_table(title + ", in GB/s", cases, across, [](const case_result& r) {
    const auto rate = bandwidth().value(r);
    return rate ? text::fixed(*rate / 1e9, 0) : "";
  });
}

/// The fastest case of each access, path and type.
inline report::table peak_table(const case_list& grid) {
  const auto rate = [](const case_result* r) { return bandwidth().value(*r); };
  const report::dimension kind = report::by_axes({"access", "path", "type"});
  case_list peaks;
  for (const auto& group : report::group_by(report::ok_cases(grid),
                                            [&](const case_result& r) { return kind.text(r); })) {
    peaks.push_back(std::ranges::max(group.cases, {}, rate));
  }
  report::dimension type = report::by_axis("type");
  type.covers = {"type", "step", "clamp", "blocks", "rounds", report::policy_dimension};
  return bandwidth_grid("Peaks of cachebench's grid", peaks, type);
}

inline std::vector<report::case_group> split_by(const case_list& cases,
                                                const report::dimension& key) {
  return report::group_by(cases, [&](const case_result& r) { return key.text(r); });
}

/// cachebench's sweep, whole: a chart for each access and path, with a series for each type.
inline std::vector<report::chart> published_charts(const case_list& grid) {
  std::vector<report::chart> charts;
  for (const auto& [kind, cases] :
       split_by(grid, report::by_axes({"access", "path"}, " through "))) {
    report::chart& drawn =
        charts.emplace_back(report::chart_of("cachebench's sweep: " + kind, cases,
                                             report::by_axes({"step", "clamp"}, "/"), bandwidth()));
    drawn.y.log = false;
  }
  return charts;
}

inline void add_device_report(report::document& made, const cache_curves& curves) {
  const auto of = [&](const char* workload, const char* axis) {
    return report::cases_where(curves.cases, [&](const case_result& r) {
      return r.workload == workload && (axis == nullptr || find_axis(r.axes, axis) != nullptr);
    });
  };
  const case_list grid = of("cache", "clamp");
  const case_list strides = of("stride", "stride");
  const case_list latencies = of("latency", nullptr);
  case_list sweeps = of("footprint", nullptr);

  // The first of the published charts and the two curves share the page's first screen.
  std::vector<report::chart> charts = published_charts(grid);
  charts.insert(charts.begin() + (charts.empty() ? 0 : 1),
                {level_chart("Read bandwidth against the footprint", sweeps, bandwidth(), curves,
                             &memory_level::bytes_per_second),
                 level_chart("Latency against the footprint", latencies, latency(), curves,
                             &memory_level::seconds)});
  charts.push_back(report::chart_of("Reads from DRAM against the stride", strides,
                                    report::by_axis("stride"), bandwidth()));
  for (report::chart& each : charts) made.add(std::move(each), report::shown::on_page);

  sweeps.insert(sweeps.end(), latencies.begin(), latencies.end());
  made.add(level_table(curves.device, memory_levels(curves)));
  made.add(peak_table(grid));
  made.add(sweep_table(sweeps, curves.device));
  made.add(bandwidth_grid("Reads from DRAM against the stride in elements", strides,
                          report::by_axis("type")));
  for (const auto& [type, cases] : split_by(grid, report::by_axis("type"))) {
    made.add(bandwidth_grid("The grid for " + type, cases, report::by_axes({"access", "path"})));
  }
}

}  // namespace detail

inline report::document cache_report(const results& run) {
  const std::vector<cache_curves> devices = cache_curves_of(run);
  std::vector<std::string> sentences;
  for (const cache_curves& curves : devices) {
    std::vector<std::string> findings;
    for (const auto& level : memory_levels(curves))
      findings.push_back(detail::level_finding(level));
    if (findings.empty()) continue;
    sentences.push_back((devices.size() > 1 ? "On " + curves.device.name + ", " : "") +
                        text::join(findings, "; ") + ".");
  }
  report::document made{.leads = {{"latency", "nanoseconds", "bytes"},
                                  {"footprint", "bytes_per_second", "bytes"},
                                  {"cache", "bytes_per_second", "step"}}};
  made.conclude(text::join(sentences, " "));
  for (const cache_curves& curves : devices) detail::add_device_report(made, curves);
  return made;
}

}  // namespace tare::workloads::caches
