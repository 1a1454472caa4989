// Sort rows without the benchmark: one call, which a graph can capture.
//
//   nvcc -std=c++20 -I include examples/10_sort.cu && ./a.out

#include <cstddef>
#include <cstdio>

#include <tare/cuda/graph.hpp>
#include <tare/workloads/sort/sort_rows.cuh>

int main() {
  constexpr std::size_t row_size = 5;
  constexpr std::size_t count = 2 * row_size;
  struct table {
    float scores[count];
    int names[count];
  } host{{0.1F, 0.9F, -3, 0.5F, 2, 7, 7.5F, 0, -1, 4}, {0, 1, 2, 3, 4, 0, 1, 2, 3, 4}};
  const tare::memory block = tare::device_memory(sizeof(table));
  auto* const device = reinterpret_cast<table*>(block.get());
  const tare::span<float> scores(device->scores, count);
  const tare::span<int> names(device->names, count);
  const auto stream = tare::make_stream();

  const auto graph = tare::instantiate(tare::capture(stream.get(), [&] {
    tare::sort_rows(scores, names, row_size, stream.get(), tare::sort_order::descending);
  }));

  tare::check(cudaMemcpy(device, &host, sizeof(table), cudaMemcpyDefault));
  tare::check(cudaGraphLaunch(graph.get(), stream.get()));
  tare::check(cudaMemcpy(&host, device, sizeof(table), cudaMemcpyDefault));
  for (std::size_t i = 0; i < count; ++i) {
    std::printf("%d: %-4g%s", host.names[i], host.scores[i], (i + 1) % row_size == 0 ? "\n" : "  ");
  }
}
