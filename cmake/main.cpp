// The main function of tare::main.

#include "command_line.hpp"

int main(int argc, char** argv) { return tare::cli::run_command_line(argc, argv); }
