// The main function of tare::nvbench_main.

#include <tare/nvbench/api/main.hpp>

NVBENCH_MAIN
