#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <tare/cuda/clock_kernels.cuh>
#include <tare/cuda/memory_kernels.cuh>
#include <tare/cuda/service_kernels.hpp>

namespace tare::detail {

/// A template, so that only a file that measures or registers something compiles the kernels.
template <int Instance = 0>
const service_kernels& real_service_kernels() {
  static const service_kernels kernels{
      .gate =
          [](cudaStream_t stream, mailbox* box, clock_stamps* stamps, std::uint32_t ticket,
             double limit) {
            const auto nanoseconds = static_cast<std::uint64_t>(limit * 1e9);
            tare_sample_gate<Instance><<<1, 1, 0, stream>>>(box, stamps, ticket, nanoseconds);
          },
      .mark =
          [](cudaStream_t stream, clock_stamps* stamps, int multiprocessors) {
            tare_sample_mark<Instance><<<2 * multiprocessors, 1, 0, stream>>>(stamps);
          },
      .empty = [](cudaStream_t stream) { tare_empty<Instance><<<1, 1, 0, stream>>>(); },
      .spin = [](cudaStream_t stream,
                 long long cycles) { tare_spin<Instance><<<1, 1, 0, stream>>>(cycles); },
      .read_clocks =
          [](cudaStream_t stream, mailbox* box, clock_stamps* stamps) {
            tare_read_clocks<Instance><<<1, 1, 0, stream>>>(box, stamps);
          },
      .read =
          [](cudaStream_t stream, const range_table& table) {
            tare_read<Instance>
                <<<table.first_block[table.count], sweep_threads, 0, stream>>>(table, nullptr);
          },
      .write =
          [](cudaStream_t stream, const range_table& table) {
            tare_write<Instance>
                <<<table.first_block[table.count], sweep_threads, 0, stream>>>(table);
          },
      .fingerprint =
          [](cudaStream_t stream, const range_table& table, mailbox* box) {
            tare_fingerprint<Instance>
                <<<table.first_block[table.count], sweep_threads, 0, stream>>>(table, box);
          },
      .compare =
          [](cudaStream_t stream, const real_comparison& given, unsigned blocks, mailbox* box) {
            tare_compare<Instance><<<blocks, sweep_threads, 0, stream>>>(given, box);
          },
  };
  return kernels;
}

}  // namespace tare::detail
