#pragma once

// The stream that a body works on, and checked CUDA calls.

#include <tare/cuda/owners.hpp>

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <source_location>
#include <utility>

namespace nvbench {

/// A CUDA stream, which converts to `cudaStream_t`. Copies share it.
struct cuda_stream {
  /// Owns a new stream.
  cuda_stream() : stream_(tare::make_stream()) {}
  /// With `owning`, the last copy destroys the stream.
  cuda_stream(cudaStream_t stream, bool owning)
      : stream_(owning ? shared(tare::stream_owner(stream)) : shared(shared(), stream)) {}

  // NOLINTNEXTLINE(google-explicit-constructor): suites pass it wherever a stream goes
  operator cudaStream_t() const { return stream_.get(); }
  [[nodiscard]] cudaStream_t get_stream() const { return stream_.get(); }

 private:
  using shared = std::shared_ptr<CUstream_st>;
  shared stream_;
};

/// A stream that someone else owns, for `state::set_cuda_stream`. 0 is the default stream.
inline cuda_stream make_cuda_stream_view(cudaStream_t stream) { return {stream, false}; }

/// What a body is given on each run.
struct launch {
  explicit launch(cuda_stream stream) : stream_(std::move(stream)) {}

  /// The stream that is timed.
  [[nodiscard]] const cuda_stream& get_stream() const { return stream_; }

 private:
  cuda_stream stream_;
};

}  // namespace nvbench

namespace tare::front {

inline void check_or_exit(cudaError_t code,
                          std::source_location where = std::source_location::current()) noexcept {
  if (code == cudaSuccess) return;
  static_cast<void>(std::fprintf(stderr, "tare: %s\n", cuda_error(code, where).what()));
  static_cast<void>(std::fflush(nullptr));
  std::_Exit(EXIT_FAILURE);
}

}  // namespace tare::front

/// Throws, and so fails the case, unless a call of the CUDA runtime succeeds.
#define NVBENCH_CUDA_CALL(...) ::tare::check(__VA_ARGS__)

/// Where nothing may be thrown: prints the error and ends the worker, which fails the case too.
#define NVBENCH_CUDA_CALL_NOEXCEPT(...) ::tare::front::check_or_exit(__VA_ARGS__)
