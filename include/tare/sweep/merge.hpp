#pragma once

// Joins the results of several runs, and says what does not add up.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tare/sweep/identity.hpp>

namespace tare::detail {

struct named_results {
  std::string file;
  results run;
};

struct merged_results {
  results run;
  std::vector<std::string> faults;  ///< missing and doubled cases
  std::vector<std::string> warnings;
};

/// A list for a message, cut short if it is long. `count` may exceed the names given.
inline std::string some_of(std::vector<std::string> names, std::size_t count) {
  constexpr std::size_t most_named = 20;
  names.resize(std::min(names.size(), most_named));
  if (count > names.size())
    names.push_back("and " + std::to_string(count - names.size()) + " more");
  return text::join(names);
}

/// What the files of one selection lack; empty if nothing.
inline std::string missing_cases(const std::vector<const named_results*>& parts) {
  const sweep_identity& sweep = parts.front()->run.context.sweep;
  std::set<std::size_t> found;
  std::set<std::size_t> shards;
  std::vector<std::string> causes;
  bool one_split = true;
  for (const named_results* part : parts) {
    const auto& [file, run] = *part;
    for (const auto& result : run.cases) {
      if (result.index && *result.index < sweep.cases) found.insert(*result.index);
    }
    const sweep_identity& own = run.context.sweep;
    shards.insert(own.shard.index);
    one_split = one_split && own.shard.count == sweep.shard.count;
    if (run.cases.size() >= own.shard_cases) continue;
    causes.push_back("'" + file + "' lacks " + std::to_string(own.shard_cases - run.cases.size()));
  }
  if (found.size() == sweep.cases) return "";
  if (one_split && shards.size() < sweep.shard.count) {
    constexpr std::size_t enough = 100;
    std::vector<std::string> absent;
    // nvcc takes `index <` for the start of a template's arguments.
    for (shard_choice each{0, sweep.shard.count}; each.count > each.index && absent.size() < enough;
         ++each.index) {
      if (!shards.contains(each.index)) absent.push_back(to_text(each));
    }
    causes.push_back("no file holds shard " + some_of(absent, sweep.shard.count - shards.size()));
  }
  if (!one_split) causes.emplace_back("the files split the selection in different ways");
  return std::to_string(sweep.cases - found.size()) + " of " + std::to_string(sweep.cases) +
         " cases are missing: " + text::join(causes, "; ");
}

/// Refuses parts of one sweep, by one executable, between which a library was rebuilt.
inline void require_one_build(const std::vector<named_results>& parts) {
  std::map<std::pair<std::string, std::string>, std::vector<library_build>> sweeps;
  for (const auto& [file, run] : parts) {
    const sweep_identity& own = run.context.sweep;
    if (own.program.empty() || own.selection.empty()) continue;
    auto& others = sweeps[{own.program, own.selection}];
    if (const auto found = rebuilt_libraries(own.libraries, others); !found.empty()) {
      throw input_error("cannot merge: unlike the parts of its sweep before it, '" + file +
                        "' was made with " + text::join(found, "; "));
    }
    add_libraries(others, own.libraries);
  }
}

/// The origin of each selection among the files; nothing if they are all of one.
inline std::vector<run_origin> joined_origins(const std::vector<named_results>& parts) {
  std::vector<run_origin> origins;
  std::set<std::string> selections;
  for (const auto& [file, run] : parts) {
    const std::string& selection = run.context.sweep.selection;
    if (!selections.insert(selection).second && !selection.empty()) continue;
    for (auto& origin : origins_of(run.context)) origins.push_back(std::move(origin));
  }
  if (origins.size() == 1) origins.clear();
  return origins;
}

/// The first file's context, with every device, less what the files do not share.
inline merged_results merge_contexts(const std::vector<named_results>& parts) {
  const named_results& first = parts.front();
  merged_results merged{{first.run.context}};
  run_context& context = merged.run.context;
  context.joined = joined_origins(parts);
  context.sweep.shard = {};
  context.sweep.shard_cases = context.sweep.cases;
  for (const auto& [file, run] : parts) {
    const run_context& own = run.context;
    if (const auto found = setting_differences(own, context); !found.empty()) {
      throw input_error("cannot merge: unlike '" + first.file + "', '" + file + "' was made with " +
                        text::join(found, "; "));
    }
    add_devices(context, own.devices);
    if (context.fallback.empty()) context.fallback = own.fallback;
    if (own.study != context.study) context.study.clear();
    if (own.build_type == "Debug") context.build_type = own.build_type;
    if (own.sweep.selection != context.sweep.selection) {
      context.sweep = {.program = context.sweep.program,
                       .options = context.sweep.options,
                       .libraries = context.sweep.libraries};
    }
    const bool same_program =
        own.sweep.program == context.sweep.program &&
        rebuilt_libraries(own.sweep.libraries, context.sweep.libraries).empty();
    add_libraries(context.sweep.libraries, own.sweep.libraries);
    if (!same_program && merged.warnings.empty()) {
      merged.warnings.push_back("'" + first.file + "' and '" + file +
                                "' were made by different programs");
      context.sweep.program.clear();
    }
  }
  if (std::ranges::adjacent_find(context.devices, std::not_equal_to{}, &device_info::name) !=
      context.devices.end()) {
    merged.warnings.push_back("the cases ran on different card models: " +
                              names_of(context.devices));
  }
  return merged;
}

/// Selections keep the order of their first files, and cases their order in the selection. Of a
/// case that comes twice the first is kept, unless only the later one is ok.
inline merged_results merge(std::vector<named_results> parts) {
  require_one_build(parts);
  merged_results merged = merge_contexts(parts);
  std::map<std::string, std::size_t> ranks;
  std::vector<std::vector<const named_results*>> selections;
  for (const auto& part : parts) {
    const auto [rank, added] = ranks.try_emplace(part.run.context.sweep.selection, ranks.size());
    if (added) selections.emplace_back();
    selections[rank->second].push_back(&part);
  }
  for (const auto& files : selections) {
    if (auto missing = missing_cases(files); !missing.empty()) merged.faults.push_back(missing);
  }

  using place = std::pair<std::size_t, std::size_t>;  // the selection, and the index in it
  std::map<place, case_result*> kept;
  std::map<std::string, place> by_name;
  std::vector<std::string> doubled;
  for (auto& [file, run] : parts) {
    for (auto& result : run.cases) {
      place own{ranks[run.context.sweep.selection], result.index.value_or(max_cases + kept.size())};
      // One selection can hold a name twice, and then those are two cases.
      const place named = by_name.try_emplace(case_name(result), own).first->second;
      if (named.first != own.first || run.context.sweep.selection.empty()) own = named;
      const auto [entry, added] = kept.try_emplace(own, &result);
      if (added) continue;
      doubled.push_back(case_name(result) + " in '" + file + "'");
      if (entry->second->status != status::ok && result.status == status::ok)
        entry->second = &result;
    }
  }
  if (!doubled.empty()) {
    merged.faults.push_back("doubled, and kept once: " + some_of(doubled, doubled.size()));
  }
  for (const auto& entry : kept) {
    merged.run.cases.push_back(std::move(*entry.second));
    if (merged.run.context.sweep.selection.empty()) merged.run.cases.back().index.reset();
  }
  return merged;
}

}  // namespace tare::detail
