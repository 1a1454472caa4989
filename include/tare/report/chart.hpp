#pragma once

// A chart, apart from how it is drawn.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tare/report/figures.hpp>

namespace tare::report {

enum class chart_style : std::uint8_t {
  lines,
  points,
  bars,
  intervals,  ///< a row for each point, named by its `x` and placed by its `rank`
};

struct chart_axis {
  std::string label;
  std::string unit{};  ///< see `scale_of`; "count" for the values of a workload's axis
  bool log = false;    ///< logarithmic, if every value is positive
};

struct chart_point {
  axis_value x;  ///< a number, or a name; names stand at even steps, in order of appearance
  reading y;     ///< empty for a gap
  const case_result* source = nullptr;  ///< for the page's tooltip, marks and filter
  std::size_t rank = 0;
};

struct chart_series {
  std::string name;
  std::vector<chart_point> points{};
};

/// A shaded range of x.
struct chart_band {
  std::string name;
  double low = 0;
  double high = 0;
};

/// A dashed level, over a range of x or the whole width.
struct chart_guide {
  std::string name;
  double y = 0;
  std::optional<double> from{};
  std::optional<double> to{};
};

/// The page draws it. A terminal and Markdown show it as a table, with a column for each series.
struct chart {
  std::string title;
  chart_axis x;
  chart_axis y;
  chart_style style = chart_style::lines;
  std::vector<chart_series> series{};
  std::vector<chart_band> bands{};
  std::vector<chart_guide> guides{};
  std::vector<std::string> notes{};
};

}  // namespace tare::report
