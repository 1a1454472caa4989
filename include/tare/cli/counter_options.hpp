#pragma once

#include <tare/cli/command.hpp>

namespace tare::cli {

inline void add_counter_options(CLI::App& /*command*/, run_request& /*request*/) {}

}  // namespace tare::cli
