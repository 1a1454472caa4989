#pragma once

// What the variants of a search hand on to one another, so that their data goes to the device once.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tare/memory/policy.hpp>

namespace tare::detail {

using fingerprints = std::vector<std::uint64_t>;

/// The outputs that are known to be right, and what compares others with the answer on the device.
struct known_outputs {
  struct passed_run {
    fingerprints outputs;
    std::optional<double> worst_error;
  };
  struct answer_copy {
    memory expected;
    memory before;
  };

  std::vector<passed_run> passed;  ///< the first was judged in full
  std::vector<answer_copy> uploaded;
};

struct kept_data {
  std::string key;  ///< the same for cases that can share it
  std::shared_ptr<placement> place{};
  std::vector<allocation> blocks{};  ///< of each buffer but `scratch`, whose size may differ
  fingerprints inputs{};             ///< as they were loaded; 0 for the other buffers
  known_outputs outputs{};
};

}  // namespace tare::detail
