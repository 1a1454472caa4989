// Register a workload, link tare::main, and the program has tare's whole command line:
//
//   03_command_line -a n=1e6,1e7 -m standard,pinned --json axpy.json

#include <tare/workload.cuh>

#include "axpy.cuh"

TARE_REGISTER(axpy, tare::study_policies).axis("n", &axpy::n, tare::powers_of_two(16, 28));
