// CUB's DeviceReduce over a type axis. Its temporary storage is sized once and is a scratch buffer.

#include <cstdint>
#include <cub/device/device_reduce.cuh>

#include <tare/workload.cuh>

/// A workload template keeps its axes in a plain struct.
struct reduce_axes {
  std::size_t n = 1 << 24;
};

template <tare::arithmetic T>
struct reduce : reduce_axes {
  static constexpr auto name = "reduce";
  std::size_t storage_bytes = 0;

  void prepare_device(const tare::device_info& /*device*/) {
    const T* const no_input = nullptr;
    T* const no_output = nullptr;
    tare::check(cub::DeviceReduce::Sum(nullptr, storage_bytes, no_input, no_output, n));
  }

  auto buffers() const {
    // By default integers span their type, and their sum would overflow.
    return std::tuple{tare::in<T>(n, tare::uniform(-1, 2)), tare::out<T>(1),
                      tare::scratch(storage_bytes)};
  }
  tare::work work() const { return {.bytes = n * sizeof(T)}; }

  void run(tare::launch launch, tare::span<const T> x, tare::span<T> sum,
           tare::span<std::byte> storage) const {
    std::size_t bytes = storage.size();
    tare::check(
        cub::DeviceReduce::Sum(storage.data(), bytes, x.data(), sum.data(), n, launch.stream()));
  }
  void reference(tare::span<const T> x, tare::span<T> sum) const {
    long double total = 0;
    for (const T term : x) total += term;
    sum[0] = static_cast<T>(total);
  }
};

TARE_REGISTER(reduce, tare::types<int, std::int64_t, float, double>)
    .axis("n", &reduce_axes::n, {1 << 20, 1 << 24});
