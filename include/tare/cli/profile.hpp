#pragma once

#include <tare/cli/command.hpp>

namespace tare::cli {

/// `--tree` and `--launches`, for `run`.
inline void add_profile_options(CLI::App& /*command*/, run_request& /*request*/) {}

inline void add_profile_command(CLI::App& /*app*/, invocation& /*call*/) {}

}  // namespace tare::cli
