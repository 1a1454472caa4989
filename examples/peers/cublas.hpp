#pragma once

// cuBLAS for the workloads that stand beside ours.

#include <cublas_v2.h>

#include <memory>
#include <source_location>
#include <string>

#include <tare/cuda/launch.hpp>
#include <tare/support/error.hpp>

namespace peers {

/// Fails the case unless a cuBLAS call succeeded.
inline void check(cublasStatus_t status,
                  std::source_location where = std::source_location::current()) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  tare::fail(std::string("cuBLAS: ") + cublasGetStatusString(status) + " (" +
             cublasGetStatusName(status) + " in " + where.function_name() + ")");
}

/// Owns a handle whose work goes to the launch's stream. A workload returns one from `set_up`.
class cublas {
 public:
  explicit cublas(const tare::launch& launch) {
    cublasHandle_t made = nullptr;
    check(cublasCreate(&made));
    handle_.reset(made);
    check(cublasSetStream(made, launch.stream()));
  }

  [[nodiscard]] cublasHandle_t get() const { return handle_.get(); }

 private:
  struct destroyer {
    void operator()(cublasHandle_t handle) const { cublasDestroy(handle); }
  };

  std::unique_ptr<cublasContext, destroyer> handle_;
};

}  // namespace peers
