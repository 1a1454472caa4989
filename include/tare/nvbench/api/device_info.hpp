#pragma once

#include <tare/nvbench/api/device_code.hpp>
#include <tare/result/device_info.hpp>

#include <cstddef>
#include <string_view>
#include <utility>

namespace nvbench {

/// What a GPU states about itself. Clocks are in hertz and sizes in bytes.
struct device_info {
  explicit device_info(tare::device_info card) : card_(std::move(card)) {}

  [[nodiscard]] int get_id() const { return card_.index; }
  [[nodiscard]] std::string_view get_name() const { return card_.name; }
  /// 900 for sm_90.
  [[nodiscard]] int get_sm_version() const { return 10 * card_.compute_capability; }
  /// The architecture whose code runs on this card, of those that `tare::nvbench` was compiled for.
  [[nodiscard]] int get_ptx_version() const {
    return tare::front::ptx_version(tare::front::library_device_code().architectures,
                                    get_sm_version());
  }
  [[nodiscard]] std::size_t get_sm_default_clock_rate() const { return whole(card_.sm_clock_hz); }
  [[nodiscard]] int get_number_of_sms() const { return card_.multiprocessors; }
  [[nodiscard]] int get_max_blocks_per_sm() const { return card_.blocks_per_multiprocessor; }
  [[nodiscard]] int get_max_threads_per_sm() const { return card_.threads_per_multiprocessor; }
  [[nodiscard]] int get_max_threads_per_block() const { return card_.threads_per_block; }
  [[nodiscard]] int get_registers_per_sm() const { return card_.registers_per_multiprocessor; }
  [[nodiscard]] int get_registers_per_block() const { return card_.registers_per_block; }
  [[nodiscard]] std::size_t get_global_memory_size() const { return card_.memory_bytes; }
  [[nodiscard]] std::size_t get_global_memory_bus_peak_clock_rate() const {
    return whole(card_.memory_clock_hz);
  }
  /// In bits.
  [[nodiscard]] int get_global_memory_bus_width() const { return card_.memory_bus_bits; }
  /// In bytes a second; 0 where the peak is not known.
  [[nodiscard]] std::size_t get_global_memory_bus_bandwidth() const {
    return whole(card_.peak_bytes_per_second);
  }
  [[nodiscard]] std::size_t get_l2_cache_size() const { return card_.l2_bytes; }
  [[nodiscard]] std::size_t get_shared_memory_per_sm() const {
    return card_.shared_bytes_per_multiprocessor;
  }
  [[nodiscard]] std::size_t get_shared_memory_per_block() const {
    return card_.shared_bytes_per_block;
  }
  [[nodiscard]] bool get_ecc_state() const { return card_.ecc; }

 private:
  static std::size_t whole(double value) { return static_cast<std::size_t>(value); }

  tare::device_info card_;
};

}  // namespace nvbench
