#pragma once

// The cache study: three sweeps that find the levels, and cachebench's published grid.

#include <string>
#include <vector>

#include <tare/workloads/cache/report.hpp>

namespace tare::workloads::caches {

inline study cache_study() {
  // About four points a doubling: in bytes to well past any L1, and from there to eight times L2.
  const std::vector<std::string> small_footprints{
      "bytes=4Ki:28Ki:+4Ki,32Ki:56Ki:+8Ki,64Ki:112Ki:+16Ki,128Ki:224Ki:+32Ki,256Ki:448Ki:+64Ki,"
      "512Ki:896Ki:+128Ki,1Mi:2Mi:+256Ki"};
  const std::vector<std::string> large_footprints{
      "times_l2=0.04,0.05,0.06,0.07,0.08,0.1,0.125,0.15,0.175,0.2,0.25,0.3,0.35,0.4,0.45,0.5,"
      "0.55,0.6,0.7,0.8,0.9,1,1.1,1.25,1.5,1.75,2,2.5,3,3.5,4,5,6,7,8"};

  return {.name = "cache",
          .parts = {{"footprint", small_footprints},
                    {"footprint", large_footprints},
                    {"latency", small_footprints},
                    {"latency", large_footprints},
                    {"stride"},
                    {"cache"}},
          // Stores that contend for a few lines scatter by several percent.
          .precision = 0.02,
          .budget = 0.2,
          .report = cache_report};
}

}  // namespace tare::workloads::caches
