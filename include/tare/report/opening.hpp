#pragma once

// The lines that open and close the report of any run.

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <tare/report/caveats.hpp>
#include <tare/report/clock_range.hpp>
#include <tare/report/document.hpp>
#include <tare/report/groups.hpp>

namespace tare::report {

/// A device's known peaks: of DRAM, of FP32, and of each other arithmetic that the run's work
/// names.
inline std::string peaks_text(const device_info& device, const results& run) {
  std::vector<std::string> known;
  if (device.peak_bytes_per_second > 0)
    known.push_back(text_in("B/s", device.peak_bytes_per_second));
  for (std::size_t at = 0; at < arithmetic_count; ++at) {
    const auto kind = static_cast<arithmetic_kind>(at);
    const bool usual = kind == arithmetic_kind::fp32;
    const double peak = usual ? device.peak_flops : device.arithmetic_peaks.of(kind);
    const auto names_it = [&](const case_result& result) { return result.work.arithmetic == kind; };
    if (peak > 0 && (usual || std::ranges::any_of(run.cases, names_it))) {
      known.push_back(text_in("FLOP/s", peak) + " in " + label_of(kind));
    }
  }
  if (known.empty()) return "peaks not known";
  const std::string last = known.back();
  known.pop_back();
  return (known.empty() ? "peak of " : "peaks of " + text::join(known) + " and ") + last +
         (device.peak_flops > 0 ? "" : "; FLOP peaks not known");
}

/// Whether there are times, and all of them are of CPU references.
inline bool timed_only_the_cpu(const results& run) {
  return !timed_a_gpu(run) && !ok_cases(all_cases(run)).empty();
}

namespace detail {

/// `, 1979 MHz`, or `, 1650 to 1980 MHz` if the clocks are more than 1% apart.
inline std::string clocks_text(const case_list& cases) {
  const auto clocks = clocks_of(cases);
  if (!clocks) return "";
  const std::string from = clocks->is_wide() ? text::fixed(clocks->low / 1e6, 0) + " to " : "";
  return ", " + from + text_in("Hz", clocks->high);
}

inline std::string method_of(const case_result& result) {
  if (!result.kernel || !result.kernel->floor) return "";
  return result.timer + " timer, " + name_of(result.kernel->cache) + " cache";
}

/// What a case that is ok lacks, such as counters that were not permitted.
inline std::string lack_of(const case_result& result) {
  std::vector<std::string> said = text::split(result.reason, '\n');
  std::erase_if(said, is_caveat);
  return text::join(said, " ");
}

}  // namespace detail

/// Warnings, the devices, and how times were taken.
inline void add_opening(document& content, const results& run) {
  const auto warn = [&](const std::string& line) {
    content.add(paragraph{line, paragraph_role::warning});
  };
  const auto note = [&](const std::string& line) {
    content.add(paragraph{line, paragraph_role::note});
  };
  if (run.context.build_type == "Debug" ||
      std::ranges::any_of(run.cases, &case_result::debug_build)) {
    warn(debug_build_warning);
  }
  if (!run.context.fallback.empty()) {
    warn("This run found no GPU and timed the CPU references in its place (" +
         run.context.fallback + ").");
  } else if (timed_only_the_cpu(run)) {
    warn("This run timed only the CPU, and no GPU.");
  }
  for (const auto& device : run.context.devices) {
    const std::string chip = " (sm_" + std::to_string(device.compute_capability) + "): ";
    // A file may give only the name.
    note(device.name + (device.compute_capability > 0 ? chip + peaks_text(device, run) : ""));
  }
  for (const auto& [name, cases] : group_by(all_cases(run), detail::method_of)) {
    const auto& time = cases.front()->kernel;
    if (!time || !time->floor) continue;
    note(name + detail::clocks_text(cases) + ": floor " + text::time(*time->floor) +
         ", resolution " + text::time(time->resolution) + " (" +
         text::counted(cases.size(), "case", "cases") + ")");
  }
  for (const auto& lack : group_by(ok_cases(all_cases(run)), detail::lack_of)) note(lack.key);
}

/// `14 cases: 12 ok (12 verified), 2 skipped, 0 failed`
inline std::string tally(const results& run) {
  const auto count = [&](status which) {
    return std::to_string(std::ranges::count(run.cases, which, &case_result::status));
  };
  return text::counted(run.cases.size(), "case", "cases") + ": " + count(status::ok) + " ok (" +
         std::to_string(std::ranges::count_if(run.cases, &case_result::verified)) + " verified), " +
         count(status::skipped) + " skipped, " + count(status::failed) + " failed";
}

}  // namespace tare::report
