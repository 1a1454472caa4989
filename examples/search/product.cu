// A matrix product with five compile-time parameters, for `tare-search tune -w product`.

#include <tare/workload.cuh>

#include "../peers/cublas.hpp"

/// A block computes a tile of Rows by Cols, and each of its threads OwnRows by OwnCols of that.
template <int Rows, int Cols, int Depth, int OwnRows, int OwnCols>
__global__ void product_kernel(const float* a, const float* b, float* c, int n) {
  constexpr int across = Cols / OwnCols;
  constexpr int threads = Rows / OwnRows * across;
  __shared__ float left[Depth][Rows + 4];
  __shared__ float right[Depth][Cols];
  const int thread = static_cast<int>(threadIdx.x);
  const int top = static_cast<int>(blockIdx.y) * Rows;
  const int first = static_cast<int>(blockIdx.x) * Cols;
  const int row = thread / across * OwnRows;
  const int col = thread % across * OwnCols;

  float sums[OwnRows][OwnCols]{};
  for (int start = 0; start < n; start += Depth) {
    for (int at = thread; at < Rows * Depth; at += threads) {
      left[at % Depth][at / Depth] = a[(top + at / Depth) * n + start + at % Depth];
    }
    for (int at = thread; at < Depth * Cols; at += threads) {
      right[at / Cols][at % Cols] = b[(start + at / Cols) * n + first + at % Cols];
    }
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < Depth; ++k) {
      for (int i = 0; i < OwnRows; ++i) {
        for (int j = 0; j < OwnCols; ++j) sums[i][j] += left[k][row + i] * right[k][col + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < OwnRows; ++i) {
    for (int j = 0; j < OwnCols; ++j) c[(top + row + i) * n + first + col + j] = sums[i][j];
  }
}

/// All that the variants share.
struct square_product {
  static constexpr auto name = "product";
  int n = 2048;

  void prepare() const {
    if (n % 128 != 0) tare::skip("the kernel needs whole tiles");
  }
  [[nodiscard]] std::size_t cells() const { return static_cast<std::size_t>(n) * n; }
  [[nodiscard]] auto buffers() const {
    return std::tuple{tare::in<float>(cells()), tare::in<float>(cells()),
                      tare::out<float>(cells())};
  }
  [[nodiscard]] tare::work work() const { return {.flops = 2 * cells() * n}; }

  /// cuBLAS takes columns first, so it is given the two matrices the other way round.
  void reference_on_device(tare::launch on, tare::span<const float> a, tare::span<const float> b,
                           tare::span<float> c) const {
    const float one = 1;
    const float zero = 0;
    peers::check(cublasSgemm(peers::cublas(on).get(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one,
                             b.data(), n, a.data(), n, &zero, c.data(), n));
  }
};

template <tare::constant_type Rows, tare::constant_type Cols, tare::constant_type Depth,
          tare::constant_type OwnRows, tare::constant_type OwnCols>
  requires(Rows::value / OwnRows::value * (Cols::value / OwnCols::value) >= 32)
struct product : square_product {
  void run(tare::launch on, tare::span<const float> a, tare::span<const float> b,
           tare::span<float> c) const {
    const dim3 grid(n / Cols::value, n / Rows::value);
    const int threads = Rows::value / OwnRows::value * (Cols::value / OwnCols::value);
    product_kernel<Rows::value, Cols::value, Depth::value, OwnRows::value, OwnCols::value>
        <<<grid, threads, 0, on.stream()>>>(a.data(), b.data(), c.data(), n);
  }
};

// clang-tidy learns nothing more from 300 instances of a template than from one.
#ifdef __clang_analyzer__
using edges = tare::constants<64>;
using depths = tare::constants<8>;
using shares = tare::constants<4>;
#else
using edges = tare::constants<64, 32, 128>;
using depths = tare::constants<8, 4, 16, 32>;
using shares = tare::constants<4, 2, 8>;
#endif

// The first value of each list is the default.
TARE_REGISTER(product, edges, edges, depths, shares, shares)
    .type_axes({"rows", "cols", "depth", "own_rows", "own_cols"})
    .tuning({"rows", "cols", "depth", "own_rows", "own_cols"})
    .axis("n", &square_product::n)
    .at_least(128)
    .at_most(16384);
