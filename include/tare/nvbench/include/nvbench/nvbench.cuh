#pragma once

// NVBench's interface over tare; see docs/nvbench.md. The host compiler can read it too. The other
// headers of this folder, but for test_kernels.cuh, are the same under NVBench's other names.

#include <tare/requirements.hpp>

#include <tare/nvbench/api/benchmark.hpp>
#include <tare/nvbench/api/main.hpp>
#include <tare/nvbench/api/stopping_criterion.hpp>

// Suites use these without including them.
#include <cuda_runtime.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <unordered_map>
