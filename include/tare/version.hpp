#pragma once

namespace tare {

/// The release. CMake reads its project version from this line.
inline constexpr const char* version = "0.4.0";

}  // namespace tare
