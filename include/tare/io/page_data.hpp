#pragma once

// The JSON from which the script in report/html draws a page.

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <tare/io/schema.hpp>
#include <tare/report/caveats.hpp>
#include <tare/report/document.hpp>
#include <tare/report/html/page.hpp>

namespace tare::io {

template <>
inline constexpr auto fields<report::chart_axis> =
    std::tuple{field{"label", &report::chart_axis::label}, field{"unit", &report::chart_axis::unit},
               field{"log", &report::chart_axis::log}};

/// Enough digits for a page, in a third of the time and room that a `json` takes for all of them.
inline std::string drawn_number(const std::optional<double>& value) {
  if (!value || !std::isfinite(*value)) return "null";
  return *value == std::round(*value) ? text::exact(*value) : text::significant(*value, 7);
}

/// An object that is made a key at a time. A `json` would copy every value as it grew.
class json_text {
 public:
  json_text& add_text(const char* key, std::string_view value) {
    text_.append(text_.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(value);
    return *this;
  }

  template <object T>
  json_text& add(const char* key, const T& value) {
    return add_text(key, dump(write(value)));
  }

  json_text& add(const char* key, double value) { return add_text(key, drawn_number(value)); }

  json_text& add(const char* key, const std::vector<double>& values) {
    std::vector<std::string> numbers;
    for (const double each : values) numbers.push_back(drawn_number(each));
    return add_list(key, numbers);
  }

  json_text& add_list(const char* key, const std::vector<std::string>& items,
                      const char* separator = ",") {
    return add_text(key, "[" + text::join(items, separator) + "]");
  }

  [[nodiscard]] std::string text() const { return text_ + "}"; }

 private:
  std::string text_ = "{";
};

/// Gathers the cases and the units that a page's parts refer to.
class page_data {
 public:
  /// The case's number, by which other parts refer to it.
  std::size_t number_of(const case_result& result) {
    const auto [place, added] = numbers_.try_emplace(&result, cases_.size());
    if (added) cases_.push_back(&result);
    return place->second;
  }

  const std::string& use_unit(const std::string& unit) { return *units_.insert(unit).first; }

  /// In the order of their numbers.
  [[nodiscard]] const report::case_list& cases() const { return cases_; }

  /// The blocks that are not plain HTML.
  std::vector<std::string> blocks_of(const report::document& content) {
    std::vector<std::string> blocks;
    for (std::size_t at = report::html::opening_blocks(content); at < content.blocks.size(); ++at) {
      const report::block& each = content.blocks[at];
      json_text drawn;
      const auto* grid = std::get_if<report::table>(&each.content);
      drawn.add("detail",
                each.when == report::shown::in_detail || (grid != nullptr && grid->folded));
      std::visit([&](const auto& part) { add_block(drawn, part); }, each.content);
      blocks.push_back(drawn.text());
    }
    return blocks;
  }

  [[nodiscard]] std::string units_text() const {
    std::vector<std::string> members;
    for (const std::string& unit : units_) {
      const std::string symbol = unit == "count" ? "" : unit;
      const report::unit_scale scale = report::scale_of(symbol);
      std::vector<std::string> names;
      for (const char* prefix : scale.prefixes) names.push_back(prefix + symbol);
      json_text drawn;
      drawn.add("first", scale.first).add("step", scale.step).add("names", names);
      members.push_back(dump(unit) + ":" + drawn.text());
    }
    return "{" + text::join(members, ",") + "}";
  }

  /// What names a case, and how far it can be trusted.
  static json_text case_heading(const case_result& result) {
    json_text drawn;
    drawn.add("name", case_name(result)).add("workload", result.workload);
    drawn.add("memory", result.memory).add("point", point_name(result)).add("axes", result.axes);
    drawn.add("status", result.status).add("verified", result.verified);
    if (ran_on_host(result)) drawn.add("on_host", true);
    drawn.add("remark", report::status_text(result) + text::join(report::caveats(result), "; "));
    return drawn;
  }

 private:
  static void add_block(json_text& drawn, const report::paragraph& words) {
    constexpr std::array roles{"plain", "conclusion", "warning", "note"};
    drawn.add_text("type", R"("paragraph")").add("text", words.text);
    drawn.add("role", std::string(roles.at(static_cast<std::size_t>(words.role))));
  }

  static void add_block(json_text& drawn, const report::listing& laid) {
    drawn.add_text("type", R"("listing")").add("title", laid.title).add("lines", laid.lines);
  }

  void add_block(json_text& drawn, const report::table& grid) {
    std::vector<std::vector<std::size_t>> numbers;
    for (const report::case_list& row : grid.cases) {
      numbers.emplace_back();
      for (const case_result* result : row) numbers.back().push_back(number_of(*result));
    }
    drawn.add_text("type", R"("table")").add("title", grid.title).add("rows", grid.rows);
    drawn.add("keys", grid.key_columns).add("notes", grid.notes).add("cases", numbers);
  }

  void add_block(json_text& drawn, const report::chart& plot) {
    constexpr std::array styles{"lines", "points", "bars", "intervals"};
    std::vector<std::string> series;
    std::vector<std::string> bands;
    std::vector<std::string> guides;
    for (const report::chart_series& each : plot.series) {
      std::vector<std::string> points;
      for (const report::chart_point& point : each.points) points.push_back(point_text(point));
      series.push_back(json_text().add("name", each.name).add_list("points", points).text());
    }
    for (const auto& [name, low, high] : plot.bands) {
      bands.push_back(json_text().add("name", name).add("low", low).add("high", high).text());
    }
    for (const auto& [name, y, from, to] : plot.guides) {
      guides.push_back(
          json_text().add("name", name).add("y", y).add("from", from).add("to", to).text());
    }
    use_unit(plot.x.unit);
    use_unit(plot.y.unit);
    drawn.add_text("type", R"("chart")").add("title", plot.title).add("notes", plot.notes);
    drawn.add("style", std::string(styles.at(static_cast<std::size_t>(plot.style))));
    drawn.add("x", plot.x).add("y", plot.y).add_list("series", series);
    drawn.add_list("bands", bands).add_list("guides", guides);
  }

  std::string point_text(const report::chart_point& point) {
    json_text drawn;
    if (std::holds_alternative<bool>(point.x)) {
      drawn.add("x", to_text(point.x));
    } else {
      drawn.add("x", point.x);
    }
    drawn.add("y", point.y ? std::optional(point.y->median) : std::nullopt);
    if (point.y && point.y->low) drawn.add("low", point.y->low).add("high", point.y->high);
    if (point.source != nullptr) drawn.add("case", number_of(*point.source));
    return drawn.add("rank", point.rank).text();
  }

  report::case_list cases_;
  std::unordered_map<const case_result*, std::size_t> numbers_;
  std::set<std::string> units_{"", "count", "s", "x", "%", "B/s", "FLOP/s"};
};

}  // namespace tare::io
