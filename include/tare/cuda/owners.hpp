#pragma once

// Owners of CUDA objects. Their destructors never throw.

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>

#include <tare/cuda/check.hpp>
#include <tare/support/host_memory.hpp>

namespace tare {

namespace detail {

/// Nothing can be done about a failed release, but it must not be taken for a later call's error.
inline void forget(cudaError_t code) {
  if (code != cudaSuccess) static_cast<void>(cudaGetLastError());
}

template <std::regular Handle, cudaError_t (*Destroy)(Handle)>
struct destroyer {
  void operator()(Handle handle) const { forget(Destroy(handle)); }
};

template <std::regular Handle, cudaError_t (*Destroy)(Handle)>
using owner = std::unique_ptr<std::remove_pointer_t<Handle>, destroyer<Handle, Destroy>>;

}  // namespace detail

using stream_owner = detail::owner<cudaStream_t, cudaStreamDestroy>;
using event_owner = detail::owner<cudaEvent_t, cudaEventDestroy>;
using graph_owner = detail::owner<cudaGraph_t, cudaGraphDestroy>;
using graph_exec_owner = detail::owner<cudaGraphExec_t, cudaGraphExecDestroy>;
using pool_owner = detail::owner<cudaMemPool_t, cudaMemPoolDestroy>;

inline stream_owner make_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags));
  return stream_owner(stream);
}

inline event_owner make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return event_owner(event);
}

inline memory device_memory(std::size_t bytes) {
  void* block = nullptr;
  check(cudaMalloc(&block, bytes));
  return {static_cast<std::byte*>(block), detail::destroyer<void*, cudaFree>{}};
}

/// Page-locked host memory. `flags` are those of `cudaHostAlloc`.
inline memory pinned_memory(std::size_t bytes, unsigned flags = cudaHostAllocDefault) {
  void* block = nullptr;
  check(cudaHostAlloc(&block, bytes, flags));
  return {static_cast<std::byte*>(block), detail::destroyer<void*, cudaFreeHost>{}};
}

/// The address at which kernels see mapped page-locked memory. It shares the ownership.
inline memory device_view(const memory& mapped) {
  void* address = nullptr;
  check(cudaHostGetDevicePointer(&address, mapped.get(), 0));
  return {mapped, static_cast<std::byte*>(address)};
}

}  // namespace tare
