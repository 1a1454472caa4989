#pragma once

namespace tare::cli {

/// tare's own command line. Returns the exit status.
int run_command_line(int argc, char** argv);

}  // namespace tare::cli
