#pragma once

// A profile as tables, and on a terminal.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <tare/report/kernel_text.hpp>
#include <tare/report/table.hpp>
#include <tare/result/profile.hpp>

namespace tare::report {

inline constexpr double default_fold = 0.001;

/// The tree with the siblings that are under `share` of the root, on the host and on the device,
/// merged into one remainder node. Both columns still add up.
inline std::vector<profile_node> folded(const std::vector<profile_node>& tree,
                                        double share = default_fold) {
  std::vector<profile_node> kept;
  std::vector<profile_node> pending;  // at most one for each depth; `calls` counts what it holds
  const auto flush = [&](std::size_t depth) {
    for (; !pending.empty() && pending.back().depth >= depth; pending.pop_back()) {
      profile_node& small = kept.emplace_back(pending.back());
      small.name = "(" + std::to_string(std::exchange(small.calls, 0)) + " under " +
                   text::significant(100 * share, 3) + "%)";
    }
  };
  const auto is_small = [&](double time, double whole) {
    return time == 0 || time < share * whole;
  };
  for (std::size_t index = 0; index < tree.size();) {
    const profile_node& node = tree[index++];
    const bool last = node.kind == node_kind::remainder;
    flush(last ? node.depth : node.depth + 1);
    if (last || node.depth == 0 || share == 0 || !is_small(node.host, tree[0].host) ||
        !is_small(node.device, tree[0].device)) {
      kept.push_back(node);
      continue;
    }
    if (pending.empty() || pending.back().depth < node.depth) {
      pending.push_back({.kind = node_kind::remainder, .depth = node.depth});
    }
    ++pending.back().calls;
    pending.back().host += node.host;
    pending.back().device += node.device;
    while (index < tree.size() && tree[index].depth > node.depth) ++index;
  }
  flush(0);
  return kept;
}

namespace detail {

/// For each node, the lines that lead to it.
inline std::vector<std::string> branches(const std::vector<profile_node>& tree) {
  std::vector<std::string> lines(tree.size());
  std::vector<char> goes_on;  // at each depth, whether a later sibling follows
  for (std::size_t index = tree.size(); index-- > 1;) {
    const std::size_t depth = tree[index].depth;
    goes_on.resize(depth + 1);
    for (std::size_t above = 1; above < depth; ++above) {
      lines[index] += goes_on[above] != 0 ? "│ " : "  ";
    }
    lines[index] += std::exchange(goes_on[depth], 1) != 0 ? "├ " : "└ ";
  }
  return lines;
}

inline void add_call_cells(const profile_node& node, std::vector<std::string>& row) {
  row.push_back(node.calls > 0 ? std::to_string(node.calls) : "");
  for (const double time : {node.mean, node.min, node.max, node.deviation()}) {
    row.push_back(node.calls > 1 ? text::time(time) : "");
  }
}

inline table tree_table(const std::vector<profile_node>& tree) {
  table content{"Call tree",
                {{"name", "host", "%", "device", "%", "calls", "mean", "min", "max", "sd"}}};
  const auto lines = branches(tree);
  for (std::size_t index = 0; index < tree.size(); ++index) {
    const profile_node& node = tree[index];
    auto& row = content.rows.emplace_back(1, lines[index] + label_of(node));
    for (const auto side : {&profile_node::host, &profile_node::device}) {
      const bool any = node.*side > 0 && tree[0].*side > 0;
      row.push_back(any ? text::time(node.*side) : "");
      row.push_back(any ? text::fixed(100 * node.*side / tree[0].*side, 1) : "");
    }
    add_call_cells(node, row);
  }
  return content;
}

inline table span_table(const std::vector<profile_node>& spans) {
  table content{"NVTX start/end ranges", {{"name", "total", "calls", "mean", "min", "max", "sd"}}};
  for (const auto& node : spans) {
    content.rows.push_back({node.name, text::time(node.host)});
    add_call_cells(node, content.rows.back());
  }
  return content;
}

inline table launch_table(const launch_log& log) {
  table content{
      "Launches",
      {{"kernel", "start", "duration", "grid", "block", "registers", "shared", "stream"}}};
  for (const auto& launch : log.launches) {
    content.rows.push_back(
        {log.kernels.at(launch.kernel).name, text::fixed(launch.start * 1e3, 3) + " ms",
         text::time(launch.duration), extent_text({launch.grid}), extent_text({launch.block}),
         std::to_string(launch.registers), std::to_string(launch.shared_bytes) + " B",
         std::to_string(launch.stream)});
  }
  return content;
}

/// The kernels' shares in tenths of a percent, rounded so that they add up to 1000.
inline std::vector<int> rounded_shares(const std::vector<kernel_total>& kernels) {
  std::vector<int> tenths;
  double reached = 0;
  int given = 0;
  for (const auto& kernel : kernels) {
    reached += kernel.share;
    tenths.push_back(static_cast<int>(std::lround(1000 * reached)) - given);
    given += tenths.back();
  }
  return tenths;
}

inline table kernel_table(const launch_log& log) {
  table content{"Kernels",
                {{"kernel", "total", "launches", "share", "mean", "first launch (host)"}}};
  const std::vector<int> tenths = rounded_shares(log.kernels);
  kernel_total all{.name = "Total"};
  const auto add = [&](const kernel_total& kernel, double share) {
    content.rows.push_back({kernel.name, text::time(kernel.total), std::to_string(kernel.launches),
                            text::percent(share),
                            text::time(kernel.total / static_cast<double>(kernel.launches)),
                            kernel.first_launch ? text::time(*kernel.first_launch) : ""});
  };
  for (std::size_t index = 0; index < tenths.size(); ++index) {
    const kernel_total& kernel = log.kernels[index];
    add(kernel, tenths[index] / 1000.0);
    all.total += kernel.total;
    all.launches += kernel.launches;
    all.share += kernel.share;
  }
  add(all, all.share);
  if (all.launches > log.launches.size()) {
    content.notes.push_back("The list of launches holds the first " +
                            std::to_string(log.launches.size()) + "; these totals hold all.");
  }
  return content;
}

/// With the first column last, where a long name pushes nothing aside, and no empty column.
inline std::string render_names_last(const table& content) {
  std::vector<std::size_t> widths(content.rows.front().size());
  for (const auto& row : content.rows) {
    for (std::size_t column = 1; column < row.size(); ++column) {
      if (&row == content.rows.data() || row[column].empty()) continue;
      widths[column] = std::max(
          {widths[column], text::width(row[column]), text::width(content.rows[0][column])});
    }
  }
  std::string lines = content.title + "\n";
  for (const auto& row : content.rows) {
    for (std::size_t column = 1; column < row.size(); ++column) {
      if (widths[column] == 0) continue;
      lines.append(column_gap + widths[column] - text::width(row[column]), ' ').append(row[column]);
    }
    lines.append(column_gap, ' ').append(printable(row[0])) += '\n';
  }
  for (const auto& note : content.notes) lines += wrapped(note, 2);
  return lines;
}

}  // namespace detail

/// Launches, kernels, the tree and start/end ranges, as far as the profile holds them. The long
/// list comes first, so that it does not push the tree off a terminal.
inline std::vector<table> profile_tables(const profile& recorded, double fold = default_fold) {
  std::vector<table> tables;
  if (recorded.log && !recorded.log->kernels.empty()) {
    tables.push_back(detail::launch_table(*recorded.log));
    tables.push_back(detail::kernel_table(*recorded.log));
  }
  if (!recorded.tree.empty()) tables.push_back(detail::tree_table(folded(recorded.tree, fold)));
  if (!recorded.spans.empty()) tables.push_back(detail::span_table(recorded.spans));
  return tables;
}

/// The summary and the notes, a sentence to a line.
inline std::vector<std::string> summary_lines(const profile& recorded) {
  using text::counted;
  const profile_summary& all = recorded.summary;
  std::vector<std::string> lines{
      text::time(all.wall) + " in all: " + counted(all.launches, "kernel", "kernels") + ", " +
      counted(all.copies, "copy", "copies") + ", " + counted(all.memsets, "memset", "memsets") +
      "; " + counted(all.dropped, "record", "records") + " dropped."};
  if (all.threads > 1) {
    lines.push_back("Host times are sums over " + std::to_string(all.threads) + " threads in " +
                    counted(all.processes, "process", "processes") + ".");
  }
  for (const auto& use : all.devices) {
    lines.push_back("GPU " + std::to_string(use.device) +
                    (all.processes > 1 ? " in process " + std::to_string(use.process) : "") +
                    ", from its first work to its last: busy " + text::time(use.busy) + ", idle " +
                    text::time(use.idle) + ", overlapped " +
                    (use.overlapped > 0 ? text::time(use.overlapped) : "never") + ".");
  }
  if (all.dropped > 0) {
    lines.emplace_back(
        "Counts and times leave the dropped records out. Work that is still running when a profile "
        "ends is dropped.");
  }
  if (all.unbalanced > 0) {
    lines.push_back(counted(all.unbalanced, "range was", "ranges were") +
                    " unbalanced: one left open ends with its thread, and an end with no start is "
                    "passed over.");
  }
  lines.insert(lines.end(), recorded.notes.begin(), recorded.notes.end());
  return lines;
}

/// How long the run took, and the first of its findings.
inline std::string profile_conclusion(const profile& recorded) {
  const std::string whole = summary_lines(recorded).front();
  return recorded.findings.empty() ? whole : whole + " " + recorded.findings.front().text;
}

/// A call tree with its findings, and a launch log, as far as the profile holds them.
inline std::string profile_text(const profile& recorded, double fold = default_fold) {
  std::string lines;
  for (const auto& each : profile_tables(recorded, fold))
    lines += detail::render_names_last(each) + "\n";
  for (const auto& line : summary_lines(recorded)) lines += wrapped(line);
  if (!recorded.findings.empty()) lines += "\nFindings\n";
  for (const auto& each : recorded.findings) lines += wrapped(each.text, 2);
  return lines;
}

}  // namespace tare::report
