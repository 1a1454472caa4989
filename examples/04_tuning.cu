// Tuning a block size. A tuning axis leaves the inputs and the answer as they are, so they are made
// once, and the report names the fastest value.

#include <tare/workload.cuh>

/// One block sums each row.
__global__ void row_sums_kernel(const int* matrix, int* sums, std::size_t cols) {
  int sum = 0;
  for (std::size_t col = threadIdx.x; col < cols; col += blockDim.x) {
    sum += matrix[blockIdx.x * cols + col];
  }
  for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_down_sync(~0U, sum, lanes);
  if (threadIdx.x % 32 == 0) atomicAdd(sums + blockIdx.x, sum);
}

struct row_sums {
  static constexpr auto name = "row_sums";
  unsigned rows = 4096;
  std::size_t cols = 4096;
  unsigned block = 256;

  void prepare() const {
    if (block % 32 != 0) tare::skip("the kernel needs whole warps");
  }
  /// By default integers span their type, and their sums would overflow.
  auto buffers() const {
    return std::tuple{tare::in<int>(rows * cols, tare::uniform(-1000, 1000)), tare::out<int>(rows)};
  }
  tare::work work() const { return {.bytes = sizeof(int) * rows * (cols + 1)}; }

  void run(tare::launch launch, tare::span<const int> matrix, tare::span<int> sums) const {
    tare::check(cudaMemsetAsync(sums.data(), 0, sums.size_bytes(), launch.stream()));
    row_sums_kernel<<<rows, block, 0, launch.stream()>>>(matrix.data(), sums.data(), cols);
  }
  void reference(tare::span<const int> matrix, tare::span<int> sums) const {
    for (std::size_t i = 0; i < matrix.size(); ++i) sums[i / cols] += matrix[i];
  }
};

// Zipped axes advance together: two shapes of equal volume, each with six block sizes.
TARE_REGISTER(row_sums)
    .axis("rows", &row_sums::rows, {1024, 65536})
    .axis("cols", &row_sums::cols, {16384, 256})
    .zip({"rows", "cols"})
    .axis("block", &row_sums::block, tare::powers_of_two(5, 10))
    .tuning();
