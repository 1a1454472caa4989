#pragma once

#include <stdexcept>
#include <string>

namespace tare {

/// Bad usage or input. The command line prints the message and exits with status 2.
struct input_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A case that cannot run here. It is reported with its reason, and is not a failure.
struct skipped_case : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Skips the running case.
[[noreturn]] inline void skip(const std::string& reason) { throw skipped_case(reason); }

/// Fails the running case, as any other exception does.
[[noreturn]] inline void fail(const std::string& reason) { throw std::runtime_error(reason); }

}  // namespace tare
