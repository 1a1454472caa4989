// The command lines of tare::main and tare::nvbench. They share nearly all their code, so they are
// compiled together, once.

#include "command_line.hpp"

#include <tare/nvbench/suite_program.hpp>

int tare::cli::run_command_line(int argc, char** argv) { return main({argv, argv + argc}); }

std::unique_ptr<tare::front::program> tare::front::start_program(std::vector<std::string> arguments,
                                                                 device_code code) {
  return std::make_unique<suite_program>(std::move(arguments), std::move(code));
}
