#pragma once

// The page's style and script, taken from the .css and .js files of this folder with no build step.
//
// Each of those files is also a C++ raw string. Its first line ends in a backslash, which C++ joins
// to the next line and so closes the comment early; to CSS and JavaScript the comment goes on, and
// hides the opening of the raw string. Its last line hides the closing in the same way. A file must
// stay under 64 KiB, the longest literal that every compiler takes.

#include <initializer_list>
#include <string>
#include <string_view>

namespace tare::report::html {

namespace detail {

/// The files as one text, without what is left of the comments around each.
inline std::string joined_assets(std::initializer_list<std::string_view> files) {
  std::string whole;
  for (const std::string_view file : files) {
    const auto start = file.find('\n');
    whole.append(file.substr(start, file.rfind('\n') - start));
  }
  return whole;
}

/// The scripts are modules, so that a linter sees what each uses. In the page they share one scope.
inline std::string without_imports(std::string_view modules) {
  constexpr std::string_view exported = "export ";
  std::string plain;
  while (!modules.empty()) {
    if (modules.starts_with(exported)) modules.remove_prefix(exported.size());
    const bool imports = modules.starts_with("import ");
    const auto end = modules.find('\n', imports ? modules.find(';') : 0);
    const auto statement = modules.substr(0, end == std::string_view::npos ? end : end + 1);
    if (!imports) plain.append(statement);
    modules.remove_prefix(statement.size());
  }
  return plain;
}

}  // namespace detail

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wcomment"  // for the backslash that ends each first line
#endif

inline std::string style() {
  return detail::joined_assets({
#include <tare/report/html/style.css>
      ,
#include <tare/report/html/print.css>
  });
}

/// A module stands after those that it imports.
inline std::string script() {
  const std::string modules = detail::joined_assets({
#include <tare/report/html/dom.js>
      ,
#include <tare/report/html/data.js>
      ,
#include <tare/report/html/units.js>
      ,
#include <tare/report/html/view.js>
      ,
#include <tare/report/html/paging.js>
      ,
#include <tare/report/html/filter.js>
      ,
#include <tare/report/html/ink.js>
      ,
#include <tare/report/html/scales.js>
      ,
#include <tare/report/html/axes.js>
      ,
#include <tare/report/html/tooltip.js>
      ,
#include <tare/report/html/legend.js>
      ,
#include <tare/report/html/save.js>
      ,
#include <tare/report/html/plot.js>
      ,
#include <tare/report/html/chart.js>
      ,
#include <tare/report/html/intervals.js>
      ,
#include <tare/report/html/table.js>
      ,
#include <tare/report/html/blocks.js>
      ,
#include <tare/report/html/life_cycle.js>
      ,
#include <tare/report/html/sweep.js>
      ,
#include <tare/report/html/explorer.js>
      ,
#include <tare/report/html/roofline.js>
      ,
#include <tare/report/html/samples.js>
      ,
#include <tare/report/html/call_tree.js>
      ,
#include <tare/report/html/main.js>
  });
  // In a strict block, two modules that declare one name are an error, and neither wins in silence.
  return "'use strict';\n{" + detail::without_imports(modules) + "}\n";
}

#ifdef __clang__
#pragma clang diagnostic pop
#endif

}  // namespace tare::report::html
