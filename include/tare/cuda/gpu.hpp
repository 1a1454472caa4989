#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <optional>
#include <span>
#include <vector>

#include <tare/cuda/device.hpp>
#include <tare/cuda/launch.hpp>
#include <tare/cuda/owners.hpp>
#include <tare/cuda/service_kernels.hpp>

namespace tare::detail {

/// The SM clock, read two ways.
struct clock_readings {
  double idle_hz = 0;      ///< just now, with nothing else running
  clock_count in_samples;  ///< from each gate to its mark, since the reading before
};

/// The current device, with the stream and the service kernels that measuring needs.
class gpu {
 public:
  explicit gpu(const service_kernels& kernels) : kernels_(kernels) {
    // A kernel's first launch loads its module, which would wait for a closed gate.
    const byte_range flush = flush_range();
    write({&flush, 1});
    empty_cache();
    kernels_.empty(stream());
    kernels_.spin(stream(), 0);
    behind_gate(0, [] {});
    mark();
    static_cast<void>(read_clocks());
  }

  [[nodiscard]] const device_info& info() const { return info_; }
  [[nodiscard]] cudaStream_t stream() const { return borrowed_.value_or(stream_.get()); }
  [[nodiscard]] tare::launch launch() const { return {stream(), info_}; }
  [[nodiscard]] const service_kernels& kernels() const { return kernels_; }

  /// Works on another's stream from now on, or with nothing, on its own again. The device must be
  /// idle.
  void borrow_stream(std::optional<cudaStream_t> other) { borrowed_ = other; }

  /// Waits for every stream, and throws if anything went wrong on the way.
  static void synchronize() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }

  /// Reads twice the size of L2. Writing would leave dirty lines for the next kernel to pay for.
  void empty_cache() const {
    const byte_range flush = flush_range();
    read({&flush, 1});
  }

  /// Writes as much as L2 holds, clear of the stamps.
  void dirty_cache() const {
    const byte_range upper{flush_.get() + flush_bytes_ - info_.l2_bytes, info_.l2_bytes};
    write({&upper, 1});
  }

  /// Queues loads of the ranges, which bring them into L2.
  void read(std::span<const byte_range> ranges) const {
    in_tables(ranges, any_blocks,
              [&](const range_table& table) { kernels_.read(stream(), table); });
  }

  /// Queues the writing of each range. A kernel does it, which leaves managed pages on the device;
  /// cudaMemcpy promises no such thing.
  void write(std::span<const byte_range> ranges) const {
    in_tables(ranges, any_blocks,
              [&](const range_table& table) { kernels_.write(stream(), table); });
  }

  /// The fingerprint of each range, after the work on the stream.
  [[nodiscard]] std::vector<std::uint64_t> fingerprints(std::span<const byte_range> ranges) const {
    std::vector<std::uint64_t> sums;
    in_tables(ranges, most_reading_blocks, [&](const range_table& table) {
      kernels_.fingerprint(stream(), table, device_box());
      synchronize();
      for (unsigned range = 0, block = 0; range < table.count; ++range) {
        std::uint64_t& sum = sums.emplace_back();
        for (; block < table.first_block[range + 1]; ++block) sum += host_box()->of_block[block];
      }
    });
    return sums;
  }

  /// The largest share of its tolerance that an element's error takes.
  [[nodiscard]] double worst_error(const real_comparison& given) const {
    const unsigned blocks = blocks_to_read(given.count * sizeof(double), most_reading_blocks);
    kernels_.compare(stream(), given, blocks, device_box());
    synchronize();
    const std::uint64_t* const posted = host_box()->of_block;
    return std::bit_cast<double>(*std::max_element(posted, posted + blocks));
  }

  /// Holds the stream while `queue_work` runs, so that the host's gaps between launches do not
  /// reach the device. After `limit` seconds the gate lets go by itself; with 0 it is open from the
  /// start. Returns whether it held.
  template <std::invocable Work>
  bool behind_gate(double limit, const Work& queue_work) {
    const std::uint32_t ticket = ++last_ticket_;
    if (limit == 0) open_gate();
    kernels_.gate(stream(), device_box(), stamps(), ticket, limit);
    try {
      queue_work();
    } catch (...) {
      open_gate();
      throw;
    }
    open_gate();
    return limit > 0 && static_cast<volatile mailbox*>(host_box())->expired_ticket != ticket;
  }

  /// Lets the last gate go, if it has not yet.
  void open_gate() const { static_cast<volatile mailbox*>(host_box())->open_ticket = last_ticket_; }

  /// Ends the sample that the last gate began.
  void mark() const { kernels_.mark(stream(), stamps(), info_.multiprocessors); }

  /// Waits for the device.
  [[nodiscard]] clock_readings read_clocks() const {
    kernels_.read_clocks(stream(), device_box(), stamps());
    synchronize();
    return {host_box()->idle.hertz(), host_box()->in_samples};
  }

 private:
  static constexpr unsigned any_blocks = std::numeric_limits<int>::max() / range_table::most_ranges;

  static unsigned blocks_to_read(std::size_t bytes, unsigned most) {
    return static_cast<unsigned>(
        std::clamp<std::size_t>(ceil_div(bytes, range_table::bytes_per_block), 1, most));
  }

  /// Hands the ranges to `launch_for` in as few tables as hold them.
  template <std::invocable<const range_table&> Launch>
  static void in_tables(std::span<const byte_range> ranges, unsigned most_blocks_each,
                        const Launch& launch_for) {
    range_table table{};
    for (const byte_range& range : ranges) {
      table.ranges[table.count] = range;
      table.first_block[table.count + 1] =
          table.first_block[table.count] + blocks_to_read(range.bytes, most_blocks_each);
      if (++table.count < range_table::most_ranges && &range != &ranges.back()) continue;
      launch_for(table);
      table.count = 0;
    }
  }

  static memory make_mailbox() {
    memory box = pinned_memory(sizeof(mailbox), cudaHostAllocMapped);
    new (box.get()) mailbox{};
    return box;
  }
  [[nodiscard]] mailbox* host_box() const { return reinterpret_cast<mailbox*>(box_.get()); }
  [[nodiscard]] mailbox* device_box() const { return reinterpret_cast<mailbox*>(box_view_.get()); }
  /// They lie in the buffer that empties the cache. A small allocation of their own would keep a
  /// page mapped, and so make the small allocations of the code under test three times as quick.
  [[nodiscard]] clock_stamps* stamps() const {
    return reinterpret_cast<clock_stamps*>(flush_.get());
  }
  [[nodiscard]] byte_range flush_range() const { return {flush_.get(), flush_bytes_}; }

  service_kernels kernels_;
  device_info info_ = describe_device(current_device());
  // A blocking stream, so that a body which launches on the default stream stays in order with it.
  stream_owner stream_ = make_stream();
  std::optional<cudaStream_t> borrowed_;
  std::size_t flush_bytes_ = std::max<std::size_t>(2 * info_.l2_bytes, sizeof(clock_stamps));
  memory flush_ = device_memory(flush_bytes_);
  memory box_ = make_mailbox();
  memory box_view_ = device_view(box_);
  std::uint32_t last_ticket_ = 0;
};

}  // namespace tare::detail
