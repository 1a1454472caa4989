// Our saxpy and gemv beside cuBLAS's, and a copy on the device as the yardstick of bandwidth.
//
//   tare-peers --study blas --measure kernel

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <tuple>

#include <tare/workloads/gemv.cuh>
#include <tare/workloads/saxpy.cuh>

#include "cublas.hpp"

namespace {

using tare::span;
using tare::workloads::gemv;
using tare::workloads::saxpy;
using tare::workloads::detail::factor;

/// One of our workloads, with its inputs and its check, and a handle for each set of buffers.
template <tare::workload Ours>
struct with_cublas : Ours {
  template <tare::object... Spans>
  [[nodiscard]] peers::cublas set_up(tare::launch launch, Spans... /*buffers*/) const {
    return peers::cublas(launch);
  }
};

struct cublas_saxpy : with_cublas<saxpy> {
  static constexpr auto name = "cublas_saxpy";

  void run(tare::launch /*launch*/, peers::cublas& blas, span<const float> x, span<float> y) const {
    for (unsigned turn = 0; turn < repeats; ++turn) {
      peers::check(cublasSaxpy_64(blas.get(), std::ssize(y), &factor, x.data(), 1, y.data(), 1));
    }
  }
};

struct cublas_gemv : with_cublas<gemv> {
  static constexpr auto name = "cublas_gemv";

  /// To cuBLAS, which is column-major, our matrix is its transpose.
  static void run(tare::launch /*launch*/, peers::cublas& blas, span<const float> a,
                  span<const float> x, span<float> y, span<float> /*partial*/) {
    peers::check(cublasSgemv_64(blas.get(), CUBLAS_OP_T, std::ssize(x), std::ssize(y), &factor,
                                a.data(), std::ssize(x), x.data(), 1, &factor, y.data(), 1));
  }
};

struct device_copy {
  static constexpr auto name = "copy";
  std::size_t n = 1 << 28;

  [[nodiscard]] auto buffers() const {
    return std::tuple{tare::in<float>(n), tare::out<float>(n).within({})};
  }
  [[nodiscard]] tare::work work() const { return {.bytes = 8 * n}; }

  static void run(tare::launch launch, span<const float> from, span<float> to) {
    tare::check(cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyDeviceToDevice,
                                launch.stream()));
  }
  static void reference(span<const float> from, span<float> to) {
    std::copy_n(from.data(), from.size(), to.data());
  }
};

using both_stagings = tare::policies<tare::standard, tare::async>;

}  // namespace

// clang-format off
TARE_REGISTER(saxpy, both_stagings)
    .axis("n", &saxpy::n, {1 << 28}).at_least(1)
    .axis("repeats", &saxpy::repeats, {1}).at_least(1).at_most(saxpy::most_repeats);
TARE_REGISTER(cublas_saxpy)
    .axis("n", &saxpy::n, {1 << 28}).at_least(1)
    .axis("repeats", &saxpy::repeats, {1}).at_least(1).at_most(saxpy::most_repeats);
TARE_REGISTER(gemv, both_stagings)
    .axis("n", &gemv::n, {16384}).at_least(1)
    .axis("rows", &gemv::rows).at_least(1)
    .axis("cols", &gemv::cols).at_least(1);
TARE_REGISTER(cublas_gemv)
    .axis("n", &gemv::n, {16384}).at_least(1)
    .axis("rows", &gemv::rows).at_least(1)
    .axis("cols", &gemv::cols).at_least(1);
// clang-format on
TARE_REGISTER(device_copy).axis("n", &device_copy::n).at_least(1);
TARE_STUDY(.name = "blas",
           .parts = {{"copy"}, {"saxpy"}, {"cublas_saxpy"}, {"gemv"}, {"cublas_gemv"}});
