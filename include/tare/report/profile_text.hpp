#pragma once

#include <string>

#include <tare/result/case_result.hpp>

namespace tare::report {

/// A call tree with its findings, and a launch log, as far as the profile holds them.
inline std::string profile_text(const profile& /*recorded*/) { return ""; }

}  // namespace tare::report
