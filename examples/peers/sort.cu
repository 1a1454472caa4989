// The bitonic sort beside CUB: DeviceSegmentedSort, and kernels written round WarpMergeSort,
// BlockMergeSort and BlockRadixSort in several shapes. The report gives the ratio to the best.
//
//   tare-peers --study sort --measure kernel

#include <cstddef>
#include <cstdint>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_store.cuh>
#include <limits>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tare/workloads/sort/bitonic_sort.cuh>

namespace {

using tare::span;
using tare::workloads::sort_parameters;
using our_sort = tare::workloads::bitonic_sort<float>;

constexpr float padding = std::numeric_limits<float>::infinity();
constexpr int warp_sort_block = 128;

struct less {
  __device__ bool operator()(float a, float b) const { return a < b; }
};

// A striped load needs no transposing, since a sort does not care which thread gets which key.

template <int Threads, int Items>
__global__ void __launch_bounds__(warp_sort_block) warp_merge_kernel(span<float> keys, int size) {
  using sorter = cub::WarpMergeSort<float, Items, Threads>;
  using storer = cub::WarpStore<float, Items, cub::WARP_STORE_TRANSPOSE, Threads>;
  __shared__ union {
    typename sorter::TempStorage sort;
    typename storer::TempStorage store;
  } shared[warp_sort_block / Threads];
  const unsigned group = threadIdx.x / Threads;
  const std::size_t start = (std::size_t{blockIdx.x} * (warp_sort_block / Threads) + group) * size;
  if (start >= keys.size()) return;
  float items[Items];
  const int lane = static_cast<int>(threadIdx.x % Threads);
  if (Items % 4 == 0 && size == Threads * Items) {  // 16-byte accesses
    cub::LoadDirectBlockedVectorized(lane, &keys[start], items);
    sorter(shared[group].sort).Sort(items, less{});
    return cub::StoreDirectBlockedVectorized(lane, &keys[start], items);
  }
  cub::LoadDirectStriped<Threads>(lane, &keys[start], items, size, padding);
  sorter(shared[group].sort).Sort(items, less{});
  __syncwarp(cub::WarpMask<Threads>(threadIdx.x % 32 / Threads));
  storer(shared[group].store).Store(&keys[start], items, size);
}

template <int Threads, int Items>
__global__ void __launch_bounds__(Threads) block_merge_kernel(span<float> keys, int size) {
  using sorter = cub::BlockMergeSort<float, Threads, Items>;
  using storer = cub::BlockStore<float, Threads, Items, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    typename sorter::TempStorage sort;
    typename storer::TempStorage store;
  } shared;
  float* const row = &keys[std::size_t{blockIdx.x} * size];
  float items[Items];
  cub::LoadDirectStriped<Threads>(threadIdx.x, row, items, size, padding);
  sorter(shared.sort).Sort(items, less{});
  __syncthreads();
  storer(shared.store).Store(row, items, size);
}

template <int Threads, int Items, int DigitBits>
__global__ void __launch_bounds__(Threads) block_radix_kernel(span<float> keys, int size) {
  using sorter = cub::BlockRadixSort<float, Threads, Items, cub::NullType, DigitBits>;
  __shared__ typename sorter::TempStorage shared;
  float* const row = &keys[std::size_t{blockIdx.x} * size];
  float items[Items];
  cub::LoadDirectStriped<Threads>(threadIdx.x, row, items, size, padding);
  sorter(shared).SortBlockedToStriped(items);
  cub::StoreDirectStriped<Threads>(threadIdx.x, row, items, size);
}

/// A kernel in which `threads` threads of `items` keys each sort one row.
struct cub_kernel {
  const char* primitive;
  void (*function)(span<float>, int);
  unsigned threads;
  unsigned items;
  unsigned block = threads;
  int digit_bits = 0;

  [[nodiscard]] std::string name() const {
    return std::string(primitive) + "_" + std::to_string(threads) + "x" + std::to_string(items) +
           (digit_bits == 0 ? "" : "_" + std::to_string(digit_bits) + "bit");
  }
};

template <int Threads, int Items>
constexpr cub_kernel warp_merge{"WarpMergeSort", warp_merge_kernel<Threads, Items>, Threads, Items,
                                warp_sort_block};
template <int Threads, int Items>
constexpr cub_kernel block_merge{"BlockMergeSort", block_merge_kernel<Threads, Items>, Threads,
                                 Items};
template <int Threads, int Items, int DigitBits>
constexpr cub_kernel block_radix{"BlockRadixSort", block_radix_kernel<Threads, Items, DigitBits>,
                                 Threads,          Items,
                                 Threads,          DigitBits};

// The fastest of some thirty shapes on an H200, and the fastest radix sorts for contrast. An odd
// number of keys a thread wastes some on padding, but spares a merge its bank conflicts.
constexpr cub_kernel cub_kernels[] = {
    warp_merge<4, 8>,     warp_merge<8, 13>,    warp_merge<8, 17>,      warp_merge<4, 33>,
    warp_merge<32, 17>,   warp_merge<32, 33>,   block_merge<64, 33>,    block_radix<64, 32, 5>,
    block_merge<128, 25>, block_merge<128, 33>, block_radix<128, 32, 5>};

enum class kernel_index : std::uint8_t {};

std::vector<std::pair<std::string, kernel_index>> kernel_names() {
  std::vector<std::pair<std::string, kernel_index>> names;
  for (const auto& each : cub_kernels) {
    names.emplace_back(each.name(), static_cast<kernel_index>(names.size()));
  }
  return names;
}

/// The same inputs and the same check as the bitonic sort.
struct cub_kernel_sort : our_sort {
  static constexpr auto name = "cub_kernel_sort";
  kernel_index kernel{};

  [[nodiscard]] const cub_kernel& chosen() const { return cub_kernels[static_cast<int>(kernel)]; }
  /// The row fits the kernel, and fills more than half of it.
  [[nodiscard]] bool suits() const {
    const std::size_t room = chosen().threads * chosen().items;
    return row_size <= room && room < 2 * row_size;
  }

  void run(tare::launch launch, span<float> keys, span<std::uint32_t> /*values*/) const {
    const cub_kernel& shape = chosen();
    const unsigned blocks = tare::blocks_for(keys.size() / row_size, shape.block / shape.threads);
    shape.function<<<blocks, shape.block, 0, launch.stream()>>>(keys, static_cast<int>(row_size));
  }
};

/// It sorts out of place, and its offsets and temporary storage are ready before it is timed.
struct cub_segmented_sort : sort_parameters {
  static constexpr auto name = "cub_segmented_sort";
  std::size_t storage_bytes = 0;

  void prepare() const {
    if (key_count() > std::numeric_limits<int>::max()) tare::skip("its offsets have 32 bits");
  }
  void prepare_device(const tare::device_info& /*device*/) {
    sort(nullptr, storage_bytes, nullptr, nullptr, nullptr, nullptr);
  }
  [[nodiscard]] auto buffers() const {
    const auto offset = [size = row_size](std::size_t row) { return row * size; };
    return std::tuple{tare::in<float>(key_count()), tare::out<float>(key_count()),
                      tare::in<int>(key_count() / row_size + 1, offset),
                      tare::scratch(storage_bytes)};
  }
  [[nodiscard]] tare::work work() const { return {.bytes = 2 * key_count() * sizeof(float)}; }

  void run(tare::launch launch, span<const float> keys, span<float> sorted, span<const int> offsets,
           span<std::byte> storage) const {
    std::size_t bytes = storage.size();
    sort(storage.data(), bytes, keys.data(), sorted.data(), offsets.data(), launch.stream());
  }
  void verify(span<const float> keys, span<const float> sorted, span<const int> /*offsets*/) const {
    tare::workloads::host_sort<float>(row_size, order).verify({keys, sorted}, {});
  }

  void sort(void* storage, std::size_t& bytes, const float* keys, float* sorted, const int* offsets,
            cudaStream_t stream) const {
    const auto count = static_cast<std::int64_t>(key_count());
    tare::check(cub::DeviceSegmentedSort::SortKeys(
        storage, bytes, keys, sorted, count, count / static_cast<std::int64_t>(row_size), offsets,
        offsets == nullptr ? nullptr : offsets + 1, stream));
  }
};

}  // namespace

#define SORT_EXTENTS                             \
  axis("row_size", &sort_parameters::row_size)   \
      .at_least(1)                               \
      .at_most(sort_parameters::most_keys_a_row) \
      .by_default("32,128,512,2048,4096,65536")  \
      .axis("rows", &sort_parameters::rows)      \
      .at_least(1)                               \
      .at_most(sort_parameters::most_rows)

TARE_REGISTER(our_sort).SORT_EXTENTS;
TARE_REGISTER(cub_segmented_sort).SORT_EXTENTS;
TARE_REGISTER(cub_kernel_sort)
    .SORT_EXTENTS.axis("kernel", &cub_kernel_sort::kernel, kernel_names())
    .tuning()
    .where([](const cub_kernel_sort& each) { return each.suits(); });
