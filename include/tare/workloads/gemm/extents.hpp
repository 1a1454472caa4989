#pragma once

#include <cstddef>

namespace tare::workloads::detail {

/// A is `rows` by `inner`, B is `inner` by `columns`, and C is `rows` by `columns`.
struct gemm_extents {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t inner = 0;
};

}  // namespace tare::workloads::detail
