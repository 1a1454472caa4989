#pragma once

// The keys of a case's `kernels`.

#include <tuple>

#include <tare/io/json.hpp>
#include <tare/result/kernel_facts.hpp>

namespace tare::io {

/// `[x, y, z]`
template <>
struct codec<launch_extent> {
  static json write(const launch_extent& extent) { return extent.sizes; }
  static void read(const json& from, launch_extent& extent) {
    for (std::size_t at = 0; at < extent.sizes.size(); ++at) {
      extent.sizes[at] = io::read<unsigned>(from.at(at));
    }
  }
};

template <>
inline constexpr auto fields<kernel_facts> =
    std::tuple{field{"name", &kernel_facts::name},
               field{"launches", &kernel_facts::launches},
               field{"time", &kernel_facts::time},
               field{"share", &kernel_facts::share},
               field{"grid", &kernel_facts::grid},
               field{"block", &kernel_facts::block},
               field{"registers", &kernel_facts::registers},
               field{"static_shared_bytes", &kernel_facts::static_shared_bytes},
               field{"dynamic_shared_bytes", &kernel_facts::dynamic_shared_bytes},
               field{"local_bytes", &kernel_facts::local_bytes},
               field{"occupancy", &kernel_facts::occupancy},
               field{"occupancy_limits", &kernel_facts::occupancy_limits},
               field{"blocks_per_multiprocessor", &kernel_facts::blocks_per_multiprocessor},
               field{"multiprocessors", &kernel_facts::multiprocessors}};

}  // namespace tare::io
