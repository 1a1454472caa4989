#pragma once

#include <tare/cli/command.hpp>

namespace tare::cli {

inline void add_compare_command(CLI::App& /*app*/, invocation& /*call*/) {}

}  // namespace tare::cli
