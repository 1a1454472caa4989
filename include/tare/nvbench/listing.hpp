#pragma once

// The benchmarks and the devices, as `--list` and the `--jsonlist` options print them.

#include <tare/nvbench/enrolment.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <tare/io/nvbench_format.hpp>
#include <tare/nvbench/api/device_code.hpp>
#include <tare/report/table.hpp>

namespace tare::front {

inline const char* name_of(suite_axis::kind kind) {
  return std::array{"type", "int64", "float64", "string"}.at(static_cast<std::size_t>(kind));
}

inline std::string description_of(const suite_axis& axis, const suite_axis::point& point) {
  if (!axis.powers_of_two) return point.description;
  return "2^" + input_string(axis, point.value) + " = " + to_text(point.value);
}

/// Only a run's file says which types are active.
inline io::json axes_json(const chosen_benchmark& chosen, bool of_run) {
  io::json axes = io::json::array();
  for (const suite_axis& axis : chosen.axes) {
    io::json values = io::json::array();
    for (const auto& point : axis.points) {
      if (!point.active && !of_run) continue;
      io::json value{{"input_string", input_string(axis, point.value)},
                     {"description", description_of(axis, point)}};
      const auto* const real = std::get_if<double>(&point.value);
      if (axis.holds == suite_axis::kind::type) {
        if (of_run) value["is_active"] = point.active;
      } else if (real != nullptr && *real == std::floor(*real) && std::abs(*real) < 1e16) {
        // CCCL's scripts look a state's "1" up among these values as Python prints them.
        value["value"] = static_cast<std::int64_t>(*real);
      } else {
        value["value"] = io::write(point.value);
      }
      values.push_back(std::move(value));
    }
    axes.push_back({{"name", axis.name},
                    {"type", name_of(axis.holds)},
                    {"flags", axis.powers_of_two ? "pow2" : ""},
                    {"values", std::move(values)}});
  }
  return axes;
}

/// `architectures` are those that the program was compiled for.
inline io::json devices_json(const std::vector<device_info>& cards,
                             const std::vector<int>& architectures) {
  io::json devices = io::json::array();
  for (const device_info& card : cards) {
    const int version = 10 * card.compute_capability;
    io::json device{{"id", card.index},
                    {"name", card.name},
                    {"sm_version", version},
                    {"ptx_version", ptx_version(architectures, version)}};
    io::nvbench_format::each_device_fact([&](const char* key, auto member) {
      device[key] = static_cast<std::int64_t>(card.*member);
    });
    device["ecc_state"] = card.ecc;
    devices.push_back(std::move(device));
  }
  return devices;
}

/// Every GPU of this machine. It makes no context.
inline std::vector<device_info> all_devices() {
  std::vector<device_info> cards(static_cast<std::size_t>(count_gpus().count));
  for (int index = 0; device_info& card : cards) card = describe_device(index++);
  return cards;
}

/// What `-b` knows a benchmark by.
inline std::size_t number_of(const chosen_benchmark& chosen) {
  std::size_t number = 0;
  for (auto each = benchmarks().begin(); &*each != chosen.source; ++each) ++number;
  return number;
}

inline io::json benchmarks_json(const std::vector<chosen_benchmark>& chosen) {
  io::json list = io::json::array();
  for (const chosen_benchmark& each : chosen) {
    list.push_back({{"name", each.source->name},
                    {"index", number_of(each)},
                    {"axes", axes_json(each, false)}});
  }
  return list;
}

/// Markdown, laid out as NVBench's is.
inline std::string list_text(const std::vector<device_info>& cards,
                             const std::vector<chosen_benchmark>& chosen) {
  const auto code = [](const std::string& name) { return "`" + report::printable(name) + "`"; };
  std::string page = "# Devices\n\n";
  for (const device_info& card : cards) {
    page += "## [" + std::to_string(card.index) + "] " + code(card.name) + "\n* sm_" +
            std::to_string(card.compute_capability) + ", " + std::to_string(card.multiprocessors) +
            " multiprocessors, " + text::bytes(static_cast<double>(card.memory_bytes)) + "\n\n";
  }
  page += "# Benchmarks\n\n";
  for (const chosen_benchmark& each : chosen) {
    page += "## [" + std::to_string(number_of(each)) + "] " + code(each.source->name) + " (" +
            text::fixed(each.count(), 0) + " configurations)\n\n### Axes\n\n";
    for (const suite_axis& axis : each.axes) {
      page += "* " + code(axis.name) + " : " + name_of(axis.holds) +
              (axis.powers_of_two ? " [pow2]\n" : "\n");
      for (const auto& point : axis.points) {
        if (!point.active) continue;
        const std::string described = report::printable(description_of(axis, point));
        page += "  * " + code(input_string(axis, point.value)) +
                (described.empty() ? "\n" : " (" + described + ")\n");
      }
    }
    page += "\n";
  }
  return page;
}

}  // namespace tare::front
