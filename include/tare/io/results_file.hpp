#pragma once

#include <fstream>
#include <string>

#include <tare/io/file.hpp>
#include <tare/io/schema.hpp>

namespace tare::io {

inline constexpr int results_format = 1;

/// Strict JSON, one case to a line.
inline std::string results_text(const results& run) {
  std::string content = "{\"format\": " + std::to_string(results_format) +
                        ",\n\"context\": " + dump(write(run.context)) + ",\n\"cases\": [";
  for (const auto& result : run.cases) {
    content += (&result == run.cases.data() ? "\n" : ",\n") + dump(write_case(result));
  }
  return content + "\n]}\n";
}

inline results read_results(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw file_error("read", path);
  try {
    const json document = json::parse(file);
    if (document.at("format") != results_format) throw input_error("its format is not 1");
    results run{.context = read<run_context>(document.at("context"))};
    for (const auto& each : document.at("cases")) run.cases.push_back(read_case(each));
    return run;
  } catch (const std::exception& why) {
    throw input_error("'" + path + "' is not a tare results file: " + why.what());
  }
}

}  // namespace tare::io
