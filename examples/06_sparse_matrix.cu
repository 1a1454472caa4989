// A sparse matrix-vector product on existing data. A solver runs it many times for each transfer,
// which decides the best policy, and the report says where two policies break even:
//
//   06_sparse_matrix --iterations 100

#include <vector>

#include <tare/workload.cuh>

/// Compressed sparse rows.
struct sparse_matrix {
  std::vector<std::size_t> row_starts{0};
  std::vector<std::size_t> columns;
  std::vector<float> entries;
};

/// The five-point Laplacian of a square grid. A program of your own would read a file here.
sparse_matrix laplacian(std::size_t edge) {
  sparse_matrix a;
  const auto add = [&](bool inside, std::size_t column, float entry) {
    if (!inside) return;
    a.columns.push_back(column);
    a.entries.push_back(entry);
  };
  for (std::size_t row = 0; row < edge * edge; ++row) {
    add(row >= edge, row - edge, -1);
    add(row % edge > 0, row - 1, -1);
    add(true, row, 4);
    add(row % edge < edge - 1, row + 1, -1);
    add(row + edge < edge * edge, row + edge, -1);
    a.row_starts.push_back(a.columns.size());
  }
  return a;
}

using indices = tare::span<const std::size_t>;
using floats = tare::span<const float>;

__global__ void spmv_kernel(indices starts, indices columns, floats entries, floats x,
                            tare::span<float> y) {
  const std::size_t row = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= y.size()) return;
  float sum = 0;
  for (auto at = starts[row]; at < starts[row + 1]; ++at) sum += entries[at] * x[columns[at]];
  y[row] = sum;
}

struct spmv {
  static constexpr auto name = "spmv";
  std::size_t edge = 1024;
  sparse_matrix a{};

  void prepare() { a = laplacian(edge); }
  std::size_t rows() const { return edge * edge; }

  auto buffers() const {
    return std::tuple{tare::in(a.row_starts), tare::in(a.columns), tare::in(a.entries),
                      tare::in<float>(rows(), [](std::size_t i) { return std::sin(i); }),
                      tare::out<float>(rows()).named("y")};
  }
  tare::work work() const {
    return {.bytes = 12 * a.entries.size() + 16 * rows(), .flops = 2 * a.entries.size()};
  }

  void run(tare::launch launch, indices starts, indices columns, floats entries, floats x,
           tare::span<float> y) const {
    spmv_kernel<<<tare::blocks_for(rows(), 256), 256, 0, launch.stream()>>>(starts, columns,
                                                                            entries, x, y);
  }
  void reference(indices starts, indices columns, floats entries, floats x,
                 tare::span<float> y) const {
    for (std::size_t row = 0; row < rows(); ++row) {
      double sum = 0;
      for (auto at = starts[row]; at < starts[row + 1]; ++at) sum += entries[at] * x[columns[at]];
      y[row] = static_cast<float>(sum);
    }
  }
};

TARE_REGISTER(spmv, tare::policies<tare::standard, tare::pooled, tare::zero_copy>)
    .axis("edge", &spmv::edge)
    .at_least(1);
