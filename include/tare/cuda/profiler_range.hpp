#pragma once

// The calls that open and close a profiler's range. They are in the runtime, but their header is in
// a package that an installation may lack.

#include <cuda_runtime_api.h>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" cudaError_t CUDARTAPI cudaProfilerStart();
extern "C" cudaError_t CUDARTAPI cudaProfilerStop();
// NOLINTEND(readability-identifier-naming)
