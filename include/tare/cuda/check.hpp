#pragma once

#include <tare/requirements.hpp>

#include <cuda_runtime_api.h>

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tare {

class cuda_error : public std::runtime_error {
 public:
  cuda_error(cudaError_t code, const std::source_location& where)
      : cuda_error(code, describe(code, where)) {}
  cuda_error(cudaError_t code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  [[nodiscard]] cudaError_t code() const { return code_; }

 private:
  static std::string describe(cudaError_t code, const std::source_location& where) {
    const std::string_view path = where.file_name();
    return std::string(cudaGetErrorString(code)) + " (" + cudaGetErrorName(code) + " at " +
           std::string(path.substr(path.rfind('/') + 1)) + ":" + std::to_string(where.line()) + ")";
  }

  cudaError_t code_;
};

/// Throws `cuda_error` unless a CUDA call succeeded.
inline void check(cudaError_t code, std::source_location where = std::source_location::current()) {
  if (code == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next case would be blamed for it
  throw cuda_error(code, where);
}

}  // namespace tare
