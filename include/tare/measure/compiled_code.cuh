#pragma once

#include <cuda_runtime.h>

#include <tare/cuda/check.hpp>
#include <tare/cuda/service_kernels.cuh>
#include <tare/measure/job.hpp>

namespace tare::detail {

/// Compiled beside a workload's kernels, and so for the same architectures.
template <workload W>
__global__ void architecture_probe() {}

template <workload W>
int architecture_of() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, architecture_probe<W>));
  return attributes.ptxVersion;
}

/// A template, so that only a file that calls it compiles the service kernels; static, because
/// the files of one program may differ in -G.
template <int Instance = 0>
static compiled_code code_of_this_file() {
  compiled_code code{.kernels = &real_service_kernels<Instance>()};
#ifdef __CUDACC_DEBUG__
  code.debug = true;
#endif
  return code;
}

template <workload W>
compiled_code compiled_code_of() {
  compiled_code code = code_of_this_file();
  if constexpr (staged_workload<W>) code.architecture = architecture_of<W>;
  return code;
}

}  // namespace tare::detail
