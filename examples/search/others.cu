// Two kernels whose parameters are set at run time, for `tare-search tune -w 'transpose|stencil'`.

#include <tare/workload.cuh>

/// A block moves one tile through shared memory, whose rows are `pitch` apart.
__global__ void transpose_kernel(const float* from, float* to, unsigned n, unsigned edge,
                                 unsigned pitch) {
  extern __shared__ float tile[];
  const unsigned left = blockIdx.x * edge;
  const unsigned top = blockIdx.y * edge;
  for (unsigned y = threadIdx.y; y < edge; y += blockDim.y) {
    for (unsigned x = threadIdx.x; x < edge; x += blockDim.x) {
      tile[y * pitch + x] = from[std::size_t{top + y} * n + left + x];
    }
  }
  __syncthreads();
  for (unsigned y = threadIdx.y; y < edge; y += blockDim.y) {
    for (unsigned x = threadIdx.x; x < edge; x += blockDim.x) {
      to[std::size_t{left + y} * n + top + x] = tile[x * pitch + y];
    }
  }
}

struct transpose {
  static constexpr auto name = "transpose";
  unsigned n = 4096;
  unsigned edge = 32;
  unsigned padding = 0;
  unsigned width = 32;
  unsigned height = 8;

  void prepare() const {
    if (n % edge != 0) tare::skip("the kernel needs whole tiles");
  }
  [[nodiscard]] std::size_t cells() const { return std::size_t{n} * n; }
  [[nodiscard]] auto buffers() const {
    return std::tuple{tare::in<float>(cells()), tare::out<float>(cells())};
  }
  [[nodiscard]] tare::work work() const { return {.bytes = 8 * cells()}; }

  void run(tare::launch on, tare::span<const float> from, tare::span<float> to) const {
    const std::size_t shared = sizeof(float) * edge * (edge + padding);
    transpose_kernel<<<dim3(n / edge, n / edge), dim3(width, height), shared, on.stream()>>>(
        from.data(), to.data(), n, edge, edge + padding);
  }
  void reference(tare::span<const float> from, tare::span<float> to) const {
    for (std::size_t at = 0; at < cells(); ++at) to[at % n * n + at / n] = from[at];
  }
};

TARE_REGISTER(transpose)
    .axis("n", &transpose::n)
    .axis("edge", &transpose::edge)
    .at_least(1)
    .search("16,32,64,128")
    .axis("padding", &transpose::padding)
    .search("0,1,4")
    .axis("width", &transpose::width)
    .search("8:64:*2")
    .axis("height", &transpose::height)
    .search("2:32:*2");

/// Each thread takes `each` elements, `blockDim.x` apart.
__global__ void stencil_kernel(tare::span<const float> x, tare::span<float> y, unsigned each) {
  std::size_t at = std::size_t{blockIdx.x} * blockDim.x * each + threadIdx.x;
  for (unsigned step = 0; step < each && at < y.size(); ++step, at += blockDim.x) {
    y[at] += x[at] + 2 * x[at + 1] + x[at + 2];
  }
}

struct stencil {
  static constexpr auto name = "stencil";
  std::size_t n = 1 << 22;
  unsigned block = 256;
  unsigned each = 1;

  [[nodiscard]] auto buffers() const {
    return std::tuple{tare::in<float>(n + 2), tare::inout<float>(n)};
  }
  [[nodiscard]] tare::work work() const { return {.bytes = 12 * n}; }

  void run(tare::launch on, tare::span<const float> x, tare::span<float> y) const {
    stencil_kernel<<<tare::blocks_for(n, block * each), block, 0, on.stream()>>>(x, y, each);
  }
  void reference(tare::span<const float> x, tare::span<float> y) const {
    for (std::size_t at = 0; at < n; ++at) y[at] += x[at] + 2 * x[at + 1] + x[at + 2];
  }
};

TARE_REGISTER(stencil)
    .axis("n", &stencil::n)
    .axis("block", &stencil::block)
    .at_least(1)
    .search("32:1024:+32")
    .axis("each", &stencil::each)
    .at_least(1)
    .search("1:8");
