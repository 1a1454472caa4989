#pragma once

// What the parts of the stand-in share.

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <functional>

#include "stand_in/stand_in.hpp"

namespace stand_in {

/// Runs one call of the runtime, under its lock, unless a failure is planted or sticks.
cudaError_t call(const std::function<cudaError_t()>& body);

/// As `call`, but the object is released even when the call reports a failure.
cudaError_t release_call(const std::function<cudaError_t()>& body);

/// Queues work on a stream, or adds it to the stream's capture.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work, double seconds);

/// Runs what is queued on one stream, or on all.
cudaError_t drain(cudaStream_t stream);
cudaError_t drain_all();

/// Switches what can be touched: the device's memory, or the host's.
void run_on_device(bool on_device);

std::size_t live_blocks();
std::size_t live_handles();

}  // namespace stand_in
