#pragma once

// From what the user asked for to the cases that it means.

#include <algorithm>
#include <concepts>
#include <functional>
#include <iterator>
#include <regex>
#include <string>
#include <utility>
#include <vector>

#include <tare/memory/policies.hpp>
#include <tare/registry/plan.hpp>
#include <tare/timer/activity.hpp>
#include <tare/timer/event.hpp>
#include <tare/timer/graph.hpp>
#include <tare/timer/wall.hpp>

namespace tare::detail {

/// Each part is as typed, and empty if it was not given.
struct selection {
  std::string study{};
  std::string workloads{};  ///< a regular expression, looked for in each name
  std::string memory{};
  std::string size{};
  std::vector<std::string> axes{};
  std::string default_size{};  ///< for workloads that have size classes, in place of `medium`
  bool search = false;         ///< tuning axes take all their values, and not only the default
};

/// The distinct names of some things, for a message.
template <existing_data Things>
std::string names_of(const Things& things) {
  std::vector<std::string> names;
  for (const auto& thing : things) {
    if (std::ranges::find(names, thing.name) == names.end()) names.push_back(thing.name);
  }
  return names.empty() ? "none" : text::join(names);
}

template <existing_data Things>
const auto& find_named(const Things& things, const std::string& name, const char* kind) {
  for (const auto& thing : things) {
    if (thing.name == name) return thing;
  }
  throw input_error(std::string("there is no ") + kind + " '" + name +
                    "'; there are: " + names_of(things));
}

/// Refuses two policies or two timers of one name, whose results could not be told apart.
template <existing_data Choices>
void require_one_type(const Choices& choices, const std::string& name, const char* kinds) {
  std::vector<std::string> types;
  for (const auto& each : choices) {
    if (each.name != name) continue;
    const std::string type = spelling_of(*each.type);
    if (std::ranges::find(types, type) == types.end()) types.push_back(type);
  }
  if (types.size() < 2) return;
  throw input_error(std::string("the ") + kinds + " " + text::join(types, " and ") +
                    " have one name, " + text::in_quotes(name));
}

inline timer_request select_timer(const catalog& known, const std::string& name) {
  if (name.empty()) return std::nullopt;
  std::vector timers{choose_timer<activity_timer>(), choose_timer<event_timer>(),
                     choose_timer<graph_timer>(), choose_timer<wall_timer>()};
  timers.insert(timers.end(), known.timers.begin(), known.timers.end());
  require_one_type(timers, name, "timers");
  return find_named(timers, name, "timer");
}

/// The study that a selection means, or null.
inline const study* select_study(const catalog& known, const selection& asked) {
  if (!asked.study.empty()) return &find_named(known.studies, asked.study, "study");
  const auto usual = std::ranges::find_if(known.studies, &study::by_default);
  return asked.workloads.empty() && usual != known.studies.end() ? &*usual : nullptr;
}

/// `list` is as for `-m`. A workload with one staging is not listed under the async policies.
inline std::vector<memory_choice> select_memories(const catalog& known, const entry& source,
                                                  const std::string& list) {
  std::vector<memory_choice> all = choose_memories(all_policies{});
  for (const auto& other : known.entries) {
    all.insert(all.end(), other.memories.begin(), other.memories.end());
  }
  std::vector<memory_choice> chosen = list.empty() ? source.memories : std::vector<memory_choice>{};
  for (const auto& typed : list.empty() ? std::vector<std::string>{} : text::split(list, ',')) {
    const auto& policy = find_named(all, typed == "explicit" ? "standard" : typed, "memory policy");
    if (std::ranges::find(chosen, policy.name, &memory_choice::name) == chosen.end()) {
      chosen.push_back(policy);
    }
  }
  for (const auto& each : chosen) require_one_type(all, each.name, "memory policies");
  std::erase_if(chosen, [&](const memory_choice& each) { return each.async && !source.staged; });
  return chosen;
}

/// Splits `name=values`.
inline std::pair<std::string, std::string> split_setting(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) throw input_error("'" + setting + "' is not NAME=VALUES");
  return {text::split(setting.substr(0, equals), '=').front(), setting.substr(equals + 1)};
}

/// The values that settings give to an axis. Several settings of one axis add up.
inline std::vector<axis_value> values_for(const axis& target,
                                          const std::vector<std::string>& settings) {
  std::vector<axis_value> values;
  for (const auto& setting : settings) {
    const auto [name, list] = split_setting(setting);
    if (name != target.name) continue;
    try {
      for (auto& value : parse_values(target, list)) values.push_back(std::move(value));
    } catch (const input_error& why) {
      throw input_error("in " + setting + ": " + why.what());
    }
  }
  return values;
}

inline std::vector<axis_value> value_of_size(const axis& target, const std::string& size) {
  if (size.empty()) return {};
  const auto* const found = std::ranges::find(size_classes, size);
  if (found == size_classes.end()) {
    throw input_error("there is no size '" + size +
                      "'; there are: " + text::join({size_classes.begin(), size_classes.end()}));
  }
  if (target.sizes.empty()) return {};
  return {target.sizes[static_cast<std::size_t>(found - size_classes.begin())]};
}

/// `owner` says whose axes these are.
inline void require_axes(const std::vector<std::string>& settings, const std::vector<axis>& axes,
                         const std::string& owner) {
  for (const auto& setting : settings) {
    const std::string name = split_setting(setting).first;
    if (std::ranges::find(axes, name, &axis::name) != axes.end()) continue;
    throw input_error("in " + setting + ": " + owner + " has no axis '" + name +
                      "'; there are: " + names_of(axes));
  }
}

/// `-a` comes first, then `--size`, then the study, and last the registration. A search whose
/// values leave out the untuned variant gets a second block for that, unless values were asked for.
inline std::vector<block> select_blocks(const catalog& known, const entry& source,
                                        const study_part& part, const selection& asked) {
  if (!source.error.empty())
    throw input_error("in registering " + source.name + ": " + source.error);
  require_axes(part.axes, source.axes, source.name);
  std::vector<std::vector<axis_value>> values;
  for (const axis& each : source.axes) {
    auto& chosen = values.emplace_back(values_for(each, asked.axes));
    if (auto sized = value_of_size(each, asked.size); chosen.empty()) chosen = std::move(sized);
    if (chosen.empty()) chosen = values_for(each, part.axes);
    if (chosen.empty()) chosen = value_of_size(each, asked.default_size);
  }
  const auto memories =
      select_memories(known, source, asked.memory.empty() ? part.memory : asked.memory);
  if (!asked.search) return {{grid(source, std::move(values)), memories}};

  std::vector<std::vector<axis_value>> untuned = values;
  bool narrowed = false;
  bool lacks_untuned = false;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const axis& each = source.axes[index];
    if (!each.tuning) continue;
    narrowed = narrowed || !values[index].empty();
    const auto is_usual = [&](const axis_value& value) { return is_untuned(source, each, &value); };
    std::ranges::copy_if(default_values(each), std::back_inserter(untuned[index]), is_usual);
    if (!values[index].empty() || (each.search_text.empty() && each.default_text.empty())) continue;
    values[index] = search_values(each);
    lacks_untuned = lacks_untuned || std::ranges::none_of(values[index], is_usual);
  }
  std::vector<block> blocks{{grid(source, std::move(values)), memories}};
  if (lacks_untuned && !narrowed) blocks.push_back({grid(source, std::move(untuned)), memories});
  return blocks;
}

inline std::regex workload_pattern(const std::string& pattern) {
  constexpr std::size_t longest = 4096;  // std::regex recurses over its pattern
  if (pattern.size() > longest) throw input_error("a workload pattern has at most 4096 characters");
  try {
    return std::regex(pattern);
  } catch (const std::regex_error&) {
    throw input_error("'" + pattern + "' is not a regular expression (for any name, write .*)");
  }
}

/// Refuses an axis or a size that would change nothing.
inline void require_used(const std::vector<block>& blocks, const selection& asked) {
  std::vector<axis> axes;
  for (const auto& each : blocks) {
    axes.insert(axes.end(), each.points.source().axes.begin(), each.points.source().axes.end());
  }
  require_axes(asked.axes, axes, "the selection");
  if (!asked.size.empty() &&
      std::ranges::all_of(axes, [](const axis& each) { return each.sizes.empty(); })) {
    throw input_error("no selected workload has size classes; set an axis with -a: " +
                      names_of(axes));
  }
}

inline plan select(const catalog& known, const selection& asked) {
  const std::regex pattern = workload_pattern(asked.workloads);
  const study* const chosen = select_study(known, asked);
  std::vector<block> blocks;
  std::vector<entry> offered;
  std::vector<entry> matched;
  const auto offer = [&](const entry& source, const study_part& part) {
    offered.push_back({.name = source.name});
    if (!std::regex_search(source.name, pattern)) return;
    matched.push_back({.name = source.name});
    if (!asked.search || !source.error.empty() || std::ranges::any_of(source.axes, &axis::tuning)) {
      for (block& each : select_blocks(known, source, part, asked))
        blocks.push_back(std::move(each));
    }
  };
  if (chosen != nullptr) {
    for (const auto& part : chosen->parts) {
      offer(find_named(known.entries, part.workload, "workload"), part);
    }
  } else {
    for (const auto& source : known.entries) offer(source, {});
  }
  if (blocks.empty() && !matched.empty()) {
    throw input_error("there is nothing to tune: no axis of " + names_of(matched) +
                      " is marked with .tuning() or .search()");
  }
  if (blocks.empty()) {
    throw input_error("no workload matches '" + asked.workloads +
                      "'; there are: " + names_of(offered));
  }
  require_used(blocks, asked);
  plan cases(std::move(blocks));
  if (cases.size() == 0) {
    throw input_error(
        "the selection has no case: its workloads take none of these policies and values");
  }
  return cases;
}

}  // namespace tare::detail
