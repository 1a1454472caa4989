#pragma once

// From a list of counters and sets, as typed, to the counters that a chip has.

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/cupti/counter_catalog.hpp>
#include <tare/result/known_counters.hpp>
#include <tare/support/error.hpp>
#include <tare/support/text.hpp>

namespace tare::cupti {

/// A word that stands for one counter or several.
struct counter_set {
  std::string name;
  std::vector<std::string> counters;
};

/// The three sets, and nvprof's names for the members of `cache`.
inline std::vector<counter_set> counter_sets() {
  std::vector<counter_set> sets{{"cache", {}}, {"memory", {}}, {"compute", {}}};
  for (const known_counter& known : known_counters) {
    std::ranges::find(sets, known.set, &counter_set::name)->counters.emplace_back(known.name);
    if (known.nvprof_name != nullptr) sets.push_back({known.nvprof_name, {known.name}});
  }
  return sets;
}

namespace detail {

/// The insertions, deletions and replacements that turn one text into the other.
inline std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({row[at] + 1, row[at - 1] + 1, replaced}));
    }
  }
  return row.back();
}

/// The `count` names that are nearest to `typed`, the nearest first.
inline std::vector<std::string> nearest(std::string_view typed,
                                        const std::vector<std::string>& names, std::size_t count) {
  constexpr std::size_t longest_name = 256;
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const auto& name : names) {
    ranked.emplace_back(edit_distance(typed.substr(0, longest_name), name), name);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
  ranked.resize(std::min(count, ranked.size()));
  std::vector<std::string> found;
  for (auto& each : ranked) found.push_back(std::move(each.second));
  return found;
}

inline constexpr std::size_t names_suggested = 4;

[[noreturn]] inline void refuse_counter(const std::string& typed,
                                        const std::vector<std::string>& near) {
  throw input_error("there is no counter '" + typed + "'; near names are: " + text::join(near));
}

}  // namespace detail

/// The counters that a list names, each once.
struct counter_list {
  std::vector<std::string> names;
  std::vector<std::string> spelled_out;  ///< those that are not there only as members of a set

  /// Refuses a word that no chip could have as a counter.
  explicit counter_list(std::string_view list) {
    const std::vector<counter_set> sets = counter_sets();
    for (const auto& word : text::split(list, ',')) {
      const auto set = std::ranges::find(sets, word, &counter_set::name);
      if (set == sets.end()) spelled_out.push_back(word);
      for (const auto& name : set == sets.end() ? std::vector{word} : set->counters) {
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
      }
    }
    for (const auto& word : spelled_out) {
      if (word.find("__") != std::string::npos) continue;
      std::vector<std::string> known;
      for (const auto& set : sets) known.push_back(set.name);
      for (const auto& set : sets)
        known.insert(known.end(), set.counters.begin(), set.counters.end());
      detail::refuse_counter(word, detail::nearest(word, known, detail::names_suggested));
    }
  }
};

#if TARE_HAS_COUNTERS

/// The names nearest to one that a chip lacks: other suffixes if its base exists, else other bases.
inline std::vector<std::string> names_near(const counter_catalog& chip, const std::string& name) {
  std::vector<std::string> kin = chip.names_like(name);
  if (kin.empty()) {
    for (const auto& base : detail::nearest(base_of(name), chip.bases(), detail::names_suggested)) {
      kin.push_back(detail::nearest(name, chip.names_like(base), 1).at(0));
    }
  }
  return detail::nearest(name, kin, detail::names_suggested);
}

/// A sentence on which of these counters the chip lacks; empty if it has them all.
inline std::string absence(const counter_catalog& catalog, std::vector<std::string> names) {
  std::erase_if(names, [&](const std::string& name) { return catalog.has(name); });
  if (names.empty()) return "";
  const auto of_dram = [](const std::string& name) { return name.starts_with("dram__"); };
  const bool integrated =
      std::ranges::any_of(names, of_dram) && std::ranges::none_of(catalog.bases(), of_dram);
  return catalog.chip() + " has no counter " + text::join(names) +
         (integrated ? ": it shares the host's memory, and has no DRAM of its own." : ".");
}

/// Refuses a counter that was spelled out and that none of the chips has. A set is never refused.
inline void require_counters(const counter_list& list, const std::vector<std::string>& chips) {
  std::vector<std::string> missing = list.spelled_out;
  std::optional<counter_catalog> first;
  for (const auto& chip : chips) {
    try {
      const counter_catalog catalog(chip);
      std::erase_if(missing, [&](const std::string& name) { return catalog.has(name); });
      if (!first) first = catalog;
    } catch (const error&) {
      continue;  // CUPTI lists chips that it then refuses
    }
    if (missing.empty()) return;
  }
  if (!first) throw error("this CUPTI knows none of the chips " + text::join(chips));
  detail::refuse_counter(missing[0], names_near(*first, missing[0]));
}

#endif

}  // namespace tare::cupti
