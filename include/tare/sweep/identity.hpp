#pragma once

// Whether two runs measured the same things in the same way.

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <tare/io/schema.hpp>
#include <tare/registry/selection.hpp>
#include <tare/support/process.hpp>
#include <tare/sweep/digest.hpp>

namespace tare::detail {

inline std::string program_digest() { return file_digest(own_executable); }

inline std::string selection_digest(const plan& cases) {
  digest sum;
  for (std::size_t index = 0; index < cases.size(); ++index) sum.add(case_name(cases.named(index)));
  return sum.text();
}

/// Adds `WHAT FIRST, not SECOND` to `found` if the two differ.
inline void note_difference(std::vector<std::string>& found, const std::string& what,
                            const std::string& first, const std::string& second) {
  if (first == second) return;
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  found.push_back(what + " " + shown(first) + ", not " + shown(second));
}

/// How the settings of `first` differ from those of `second`.
inline std::vector<std::string> setting_differences(const run_context& first,
                                                    const run_context& second) {
  std::vector<std::string> found;
  const io::json ours = io::write(first.settings);
  const io::json theirs = io::write(second.settings);
  for (const auto& [name, value] : ours.get_ref<const io::json::object_t&>()) {
    note_difference(found, "the setting " + name, io::dump(value), io::dump(theirs.at(name)));
  }
  note_difference(found, "the timer setting", first.timer, second.timer);
  note_difference(found, "the options", text::join(first.sweep.options, " "),
                  text::join(second.sweep.options, " "));
  return found;
}

/// `a different build of NAME`, for each library that both lists have in different builds.
inline std::vector<std::string> rebuilt_libraries(const std::vector<library_build>& first,
                                                  const std::vector<library_build>& second) {
  std::vector<std::string> found;
  for (const auto& ours : first) {
    const auto differs = [&](const library_build& theirs) {
      return ours.same_library(theirs) && ours.digest != theirs.digest;
    };
    if (std::ranges::any_of(second, differs)) found.push_back("a different build of " + ours.name);
  }
  return found;
}

/// The libraries that the program started with, apart from the system's. `LD_PRELOAD` and
/// `LD_LIBRARY_PATH` can change them for one executable.
inline std::string own_libraries(const sweep_identity& sweep) {
  std::vector<std::string> names;
  for (const auto& each : sweep.libraries) {
    if (each.host.empty() && !each.opened()) names.push_back(each.name);
  }
  std::ranges::sort(names);
  return text::join(names, " ");
}

/// Why the sweep that began as `first` cannot go on as `second`. Another card of a model that it
/// has used will do.
inline std::vector<std::string> resume_obstacles(const run_context& first,
                                                 const run_context& second) {
  std::vector<std::string> found = setting_differences(first, second);
  if (first.sweep.program != second.sweep.program) {
    found.emplace_back("a different program (another executable, or another build of it)");
  } else {
    const auto rebuilt = rebuilt_libraries(first.sweep.libraries, second.sweep.libraries);
    found.insert(found.end(), rebuilt.begin(), rebuilt.end());
    note_difference(found, "the libraries", own_libraries(first.sweep),
                    own_libraries(second.sweep));
  }
  if (first.sweep.selection != second.sweep.selection) {
    found.push_back("a different selection (of " + std::to_string(first.sweep.cases) + " cases)");
  }
  note_difference(found, "the shard", to_text(first.sweep.shard), to_text(second.sweep.shard));
  bool same_models = first.devices.empty() == second.devices.empty();
  for (const auto& device : second.devices) {
    same_models &= std::ranges::count(first.devices, device.name, &device_info::name) > 0;
  }
  if (!same_models) {
    note_difference(found, "the card model", names_of(first.devices), names_of(second.devices));
  }
  return found;
}

}  // namespace tare::detail
