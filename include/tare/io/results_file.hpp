#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <fstream>
#include <istream>
#include <string>
#include <system_error>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <tare/io/file.hpp>
#include <tare/io/json_reader.hpp>
#include <tare/io/nvbench_reader.hpp>
#include <tare/io/schema.hpp>
#include <tare/report/groups.hpp>
#include <tare/support/number.hpp>

namespace tare::io {

inline constexpr int results_format = 1;
inline constexpr std::uintmax_t largest_results_file = std::uintmax_t{16} << 30U;

/// Each policy, axis, value and counter is a column of every row in some report.
inline constexpr std::size_t most_names = 1024;

/// Axes, values and counters are keys of objects, which other tools may sort. So the key `order`
/// has a list for each workload: its name, and then theirs.
using name_order = std::vector<std::vector<std::string>>;

inline name_order order_of(const results& run) {
  name_order lists;
  for (const auto& [workload, own] :
       report::group_by(report::all_cases(run), &case_result::workload)) {
    auto& list = lists.emplace_back(1, workload);
    for (const auto& names :
         {report::names_in(own, &case_result::axes), report::names_in(own, &case_result::values),
          report::names_in(own, &case_result::counters)}) {
      list.insert(list.end(), names.begin(), names.end());
    }
  }
  return lists;
}

/// Names that are not listed go last.
inline void restore_order(const name_order& lists, std::vector<case_result>& cases) {
  std::unordered_map<std::string, std::unordered_map<std::string, std::size_t>> places;
  for (const auto& list : lists) {
    for (std::size_t at = 1; at < list.size(); ++at) places[list[0]].emplace(list[at], at);
  }
  for (case_result& result : cases) {
    const auto place = [&own = places[result.workload]](const auto& item) {
      return own.try_emplace(item.name, SIZE_MAX).first->second;
    };
    std::ranges::stable_sort(result.axes, {}, place);
    std::ranges::stable_sort(result.values, {}, place);
    std::ranges::stable_sort(result.counters, {}, place);
  }
}

/// Strict JSON, one case to a line.
inline std::string results_text(const results& run) {
  std::string content = "{\"format\": " + std::to_string(results_format) +
                        ",\n\"context\": " + dump(write(run.context)) +
                        ",\n\"order\": " + dump(write(order_of(run))) + ",\n\"cases\": [";
  for (const auto& result : run.cases) {
    content += (&result == run.cases.data() ? "\n" : ",\n") + dump(write_case(result));
  }
  return content + "\n]}\n";
}

namespace detail {

/// A time that is null was not measured.
inline void drop_unmeasured(case_result& result) {
  const auto absent = [](double time) { return std::isnan(time); };
  if (result.kernel && absent(result.kernel->median)) result.kernel.reset();
  if (result.phases && absent(result.phases->total)) result.phases.reset();
  if (result.kernel) std::erase_if(result.kernel->samples, absent);
  if (result.phases) std::erase_if(result.phases->totals, absent);
}

inline case_result checked_case(const json& from, std::size_t number) {
  try {
    case_result result = read_case(from);
    for (const char* key : {"workload", "status"}) {
      const json* found = find_key(from, key);
      if (found == nullptr || found->is_null()) throw input_error("it has no " + std::string(key));
    }
    drop_unmeasured(result);
    return result;
  } catch (const std::exception&) {
    rethrow_within("case " + std::to_string(number));
  }
}

inline void require_known_format(const json& document) {
  const json* format = document.is_object() ? find_key(document, "format") : nullptr;
  if (format != nullptr && format->is_number() && format->get<double>() > results_format) {
    throw input_error("it has format " + dump(*format) + ", from a newer tare; this one reads " +
                      std::to_string(results_format));
  }
  if (format == nullptr || !format->is_number() || format->get<double>() != results_format) {
    throw input_error("it is JSON of another kind, without \"format\": 1");
  }
}

inline void require_few_names(const std::vector<case_result>& cases) {
  std::unordered_set<std::string> names;
  for (const auto& result : cases) {
    names.insert(result.memory);
    for (const auto& axis : result.axes) names.insert(axis.name);
    for (const auto& figure : result.values) names.insert(figure.name);
    for (const auto& figure : result.counters) names.insert(figure.name);
    if (names.size() > most_names) {
      throw input_error("it has more than " + std::to_string(most_names) +
                        " names of policies, axes, values and counters");
    }
  }
}

}  // namespace detail

/// Holds one case at a time as JSON. Throws `input_error`, with a clause such as "it is empty".
/// It reads NVBench's format too, whose samples are in files beside `path`.
inline results parse_results(std::istream& source, const std::string& path = "") {
  results run;
  // The format may stand after the cases, and says whether a case that cannot be read is at fault.
  std::exception_ptr fault;
  const json document = read_with_list(source, "cases", [&](const json& each) {
    if (run.cases.size() == max_cases) throw input_error("it has more than ten million cases");
    try {
      if (!fault) run.cases.push_back(detail::checked_case(each, run.cases.size() + 1));
    } catch (const input_error&) {
      fault = std::current_exception();
    }
  });
  if (is_nvbench_file(document)) {
    run = read_nvbench(document, path);
    detail::require_few_names(run.cases);
    return run;
  }
  detail::require_known_format(document);
  const json* cases = find_key(document, "cases");
  if (cases == nullptr || !cases->is_array()) throw input_error("it has no list of cases");
  if (fault) std::rethrow_exception(fault);
  detail::require_few_names(run.cases);
  const char* key = "context";
  try {
    if (const json* context = find_key(document, key)) run.context = read<run_context>(*context);
    if (const json* order = find_key(document, key = "order")) {
      restore_order(read<name_order>(*order), run.cases);
    }
  } catch (const std::exception&) {
    detail::rethrow_within(key);
  }
  return run;
}

inline results read_results(const std::string& path) {
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) throw file_error("read", path, EISDIR);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw file_error("read", path);
  try {
    if (const auto size = std::filesystem::file_size(path, unknown);
        !unknown && size > largest_results_file) {
      throw input_error("it is larger than " + text::bytes(largest_results_file));
    }
    return parse_results(file, path);
  } catch (const std::exception& why) {
    throw input_error("cannot read '" + path + "' as a tare results file: " + why.what());
  }
}

}  // namespace tare::io
