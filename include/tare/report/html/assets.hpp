#pragma once

#include <string>

namespace tare::report::html {

inline std::string style() { return ""; }
inline std::string script() { return ""; }

}  // namespace tare::report::html
