#pragma once

#include <tare/workloads/sedov/report.hpp>

namespace tare::sedov {

/// The three sizes at which the blast is compared with LULESH.
inline study sedov_study() {
  return {.name = "sedov",
          .parts = {{"sedov", {"n=30", "cycles=0"}},
                    {"sedov", {"n=64", "cycles=64"}},
                    {"sedov", {"n=128", "cycles=100"}}},
          .report = sedov_report};
}

}  // namespace tare::sedov
