// The device code of tare::nvbench: the kernels that measuring needs.

#include <tare/cuda/service_kernels.cuh>
#include <tare/nvbench/api/device_code.hpp>

#ifndef __CUDA_ARCH_LIST__  // which only nvcc defines
#define TARE_ARCHITECTURES
#else
#define TARE_ARCHITECTURES __CUDA_ARCH_LIST__
#endif

tare::front::device_code tare::front::library_device_code() {
  return {&detail::real_service_kernels(), {TARE_ARCHITECTURES}};
}
