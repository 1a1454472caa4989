// tare's service kernels, as functions of the CPU.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "stand_in/stand_in.hpp"

namespace stand_in {
namespace {

using namespace tare::detail;

// These take long, so that a timer which includes one shows it.
constexpr double chore = 1e-3;
constexpr std::uint64_t stamped_ns = 100'000;

clock_count count_at(double hertz) {
  return {static_cast<std::uint64_t>(hertz * stamped_ns / 1e9), stamped_ns};
}

// A gate runs only when the host waits for it, so one that is still closed has waited in vain.
void gate(cudaStream_t stream, mailbox* box, clock_stamps* /*stamps*/, std::uint32_t ticket,
          double /*limit*/) {
  launch(stream, [=] {
    if (box->open_ticket < ticket) box->expired_ticket = ticket;
    device().clock_share = 1;
  });
}

void mark(cudaStream_t stream, clock_stamps* stamps, int /*multiprocessors*/) {
  launch(stream, [=] {
    stamps->in_samples.cycles += count_at(device().sm_clock_hz * device().clock_share).cycles;
    stamps->in_samples.nanoseconds += stamped_ns;
  });
}

void read_clocks(cudaStream_t stream, mailbox* box, clock_stamps* stamps) {
  launch(stream, [=] {
    // The card states 1 GHz.
    box->idle = count_at(device().tired_readings > 0 ? 0.8e9 : device().sm_clock_hz);
    device().tired_readings = std::max(device().tired_readings - 1, 0);
    box->in_samples = std::exchange(stamps->in_samples, {});
  });
}

void write(cudaStream_t stream, const range_table& table) {
  const auto kernel = [table] {
    for (const byte_range& range : std::span(table.ranges, table.count)) {
      write_on_host(range);
      seen().bytes_written += range.bytes;
    }
  };
  launch(stream, kernel, chore);
}

void fingerprint(cudaStream_t stream, const range_table& table, mailbox* box) {
  const auto kernel = [table, box] {
    std::fill_n(box->of_block, table.first_block[table.count], 0);
    for (unsigned at = 0; at < table.count; ++at) {
      box->of_block[table.first_block[at]] = fingerprint_on_host(table.ranges[at]);
    }
  };
  launch(stream, kernel, chore);
}

/// Of floats alone.
void compare(cudaStream_t stream, const real_comparison& given, unsigned blocks, mailbox* box) {
  const auto kernel = [=] {
    const auto value = [](const std::byte* data, std::size_t at) {
      return data != nullptr ? reinterpret_cast<const float*>(data)[at] : 0;
    };
    double worst = 0;
    for (std::size_t at = 0; at < given.count; ++at) {
      worst = std::max(worst, given.limit.share(value(given.expected, at), value(given.before, at),
                                                value(given.actual, at)));
    }
    std::fill_n(box->of_block, blocks, std::bit_cast<std::uint64_t>(worst));
  };
  launch(stream, kernel, chore);
}

constexpr service_kernels kernels{
    .gate = gate,
    .mark = mark,
    .empty = [](cudaStream_t stream) { launch(stream, [] {}); },
    .spin =
        [](cudaStream_t stream, long long cycles) {
          launch(stream, [] {}, 1e-6 + 1e-9 * static_cast<double>(cycles));
        },
    .read_clocks = read_clocks,
    .read = [](cudaStream_t stream,
               const range_table&) { launch(stream, [] { ++seen().cache_flushes; }, chore); },
    .write = write,
    .fingerprint = fingerprint,
    .compare = compare,
};

}  // namespace

tare::detail::compiled_code compiled_code() {
  return {.kernels = &kernels, .architecture = [] { return device().compiled_for; }};
}

}  // namespace stand_in
