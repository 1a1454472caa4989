#pragma once

// Keeps a run that had no GPU from replacing the figures of one that had.

#include <algorithm>
#include <fstream>
#include <string>
#include <string_view>

#include <tare/io/saved_results.hpp>

namespace tare::io {

namespace detail {

/// Whether a line of one of tare's formats shows figures from a GPU. The file's first line,
/// `heading`, tells the format.
inline bool shows_gpu(std::string_view heading, std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (heading.starts_with("workload,memory,timer,")) return has(",ok,") && !has(",host,wall,");
  if (heading.starts_with("device,kernel,invocations,")) return line != heading;
  if (heading.starts_with("group,,")) {
    const bool first_has_time =
        has(",gpu_kernel,") && !has(",gpu_kernel,,") && !line.ends_with("gpu_kernel,");
    return first_has_time && !heading.starts_with("group,,host");
  }
  if (heading.starts_with(R"({"context": {"date":)")) return has(R"("gpu":")");
  if (heading.starts_with(R"({"displayTimeUnit":)")) return has(R"("args":{"name":"GPU )");
  // The page lists its cases one to a line. So does a damaged results file.
  const bool page = heading.starts_with("<!doctype html>");
  if (page && (has(R"("status":"skipped")") || has(R"("status":"failed")"))) return false;
  if (page || heading.starts_with(R"({"format":)")) {
    return has(R"("memory":")") && !has(R"("memory":"host")") && !has(R"("on_host":true)");
  }
  return has("(sm_") && has("): peak");  // a table or Markdown
}

inline bool holds_gpu_times(const std::string& path) {
  if (const auto run = results_at(path)) return timed_a_gpu(*run);
  std::ifstream file(path, std::ios::binary);
  std::string heading;
  for (std::string line; std::getline(file, line);) {
    if (heading.empty()) heading = line;
    if (shows_gpu(heading, line)) return true;
  }
  return false;
}

}  // namespace detail

/// For an output of a run that wanted a GPU and had none: refuses `path` if it holds figures from
/// a GPU, in any format that tare writes. `cause` ends the sentence "it holds GPU times, and ...".
inline void require_no_gpu_times(const std::string& path, const std::string& cause) {
  if (is_stream(path) || !detail::holds_gpu_times(path)) return;
  throw cannot_replace(path, "it holds GPU times, and " + cause);
}

/// Refuses to replace GPU times with `run`, if it has none because it fell back to the CPU or
/// skipped its cases for want of a GPU.
inline void require_may_replace(const std::string& path, const results& run) {
  const auto wanted_gpu = [](const case_result& result) {
    return result.status == status::skipped && !ran_on_host(result);
  };
  const bool skipped = run.context.devices.empty() && std::ranges::any_of(run.cases, wanted_gpu);
  if ((skipped || !run.context.fallback.empty()) && !timed_a_gpu(run)) {
    require_no_gpu_times(path, "these results are from a run that found no GPU");
  }
}

}  // namespace tare::io
