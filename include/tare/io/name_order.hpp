#pragma once

// Axes, values and counters are keys of objects, which other tools may sort. A results file lists
// them in order for each workload, so that its reports come out the same afterwards.

#include <algorithm>
#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/io/json.hpp>
#include <tare/report/groups.hpp>

namespace tare::io {

namespace detail {

using name_ranks = std::unordered_map<std::string, std::size_t>;

/// Names without a rank stay in their order, at the end.
template <object Item>
void sort_by_rank(std::vector<Item>& items, const name_ranks& ranks) {
  std::vector<std::size_t> places;  // a rank and a present place in each
  for (const Item& item : items) {
    const auto found = ranks.find(item.name);
    const std::size_t rank = found != ranks.end() ? found->second : ranks.size();
    places.push_back(rank * items.size() + places.size());
  }
  if (std::is_sorted(places.begin(), places.end())) return;
  std::sort(places.begin(), places.end());
  std::vector<Item> sorted;
  for (const std::size_t place : places) sorted.push_back(std::move(items[place % items.size()]));
  items = std::move(sorted);
}

}  // namespace detail

/// A list for each workload: its name, and then the names of its axes, values and counters.
inline json name_order(const results& run) {
  std::vector<std::vector<std::string>> lists;
  for (const auto& [workload, own] :
       report::group_by(report::all_cases(run), &case_result::workload)) {
    auto& list = lists.emplace_back(1, workload);
    for (const auto& names :
         {report::names_in(own, &case_result::axes), report::names_in(own, &case_result::values),
          report::names_in(own, &case_result::counters)}) {
      list.insert(list.end(), names.begin(), names.end());
    }
  }
  return write(lists);
}

inline void restore_order(const json& order, std::vector<case_result>& cases) {
  std::unordered_map<std::string, detail::name_ranks> workloads;
  for (const auto& list : read<std::vector<std::vector<std::string>>>(order)) {
    for (std::size_t at = 1; at < list.size(); ++at) workloads[list[0]].emplace(list[at], at - 1);
  }
  for (auto& result : cases) {
    const auto& ranks = workloads[result.workload];
    detail::sort_by_rank(result.axes, ranks);
    detail::sort_by_rank(result.values, ranks);
    detail::sort_by_rank(result.counters, ranks);
  }
}

}  // namespace tare::io
