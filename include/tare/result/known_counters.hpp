#pragma once

// The hardware counters that tare has words for, and what the name of any other says.

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace tare {

struct known_counter {
  const char* set;
  const char* name;  ///< CUPTI's
  const char* label;
  const char* nvprof_name = nullptr;
};

inline constexpr std::array<known_counter, 18> known_counters{{
    {"cache", "l1tex__t_sectors.sum", "L1 sectors", "tex_cache_transactions"},
    {"cache", "lts__t_sectors_op_read.sum", "L2 sectors read", "l2_read_transactions"},
    {"cache", "dram__sectors_read.sum", "DRAM sectors read", "dram_read_transactions"},
    {"cache", "l1tex__t_sector_hit_rate.pct", "L1 hits", "tex_cache_hit_rate"},
    {"cache", "l1tex__t_bytes.sum.per_second", "L1 rate", "tex_cache_throughput"},
    {"memory", "dram__bytes.sum", "DRAM traffic"},
    {"memory", "dram__throughput.avg.pct_of_peak_sustained_elapsed", "DRAM use"},
    {"memory", "lts__t_sector_hit_rate.pct", "L2 hits"},
    {"memory", "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio",
     "sectors/load"},
    {"memory", "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st.ratio",
     "sectors/store"},
    {"memory", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", "bank conflicts"},
    {"compute", "smsp__inst_executed.sum", "instructions"},
    {"compute", "smsp__average_thread_inst_executed_per_inst_executed.ratio", "active threads"},
    {"compute", "smsp__issue_active.avg.pct_of_peak_sustained_active", "issue use"},
    {"compute", "sm__warps_active.avg.pct_of_peak_sustained_active", "occupancy"},
    {"compute", "sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_active", "FMA use"},
    {"compute", "sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_active", "FP64 use"},
    {"compute", "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active", "tensor use"},
}};

// CUPTI names a counter `unit__quantity.rollup.submetric`. Its submetric says what kind of number
// it is, and its quantity what is counted.

/// The symbol of a counter's unit; empty for a count or a ratio.
inline std::string counter_unit(std::string_view name) {
  const auto says = [&](std::string_view part) {
    return name.find(part) != std::string_view::npos;
  };
  if (says(".pct")) return "%";
  if (says(".ratio") || says(".per_cycle") || says(".peak_")) return "";
  const std::string counted = says("_bytes") ? "B" : "";
  if (says(".per_second")) return counted + "/s";
  return name.starts_with("gpu__time") ? "ns" : counted;
}

/// tare's own words, or else the name without what its unit says: `sm warps_launched`.
inline std::string counter_label(const std::string& name) {
  for (const known_counter& known : known_counters) {
    if (name == known.name) return known.label;
  }
  const std::size_t dot = name.find('.');
  const std::size_t gap = name.find("__");
  if (dot == std::string::npos || gap > dot) return name;
  std::string label = name.substr(0, gap) + " " + name.substr(gap + 2, dot - gap - 2);
  const std::string rest = name.substr(dot);
  const bool said = rest == ".sum" || rest == ".ratio" || rest == ".sum.per_second" ||
                    rest == ".pct" || rest.starts_with(".avg.pct");
  return said ? label : label + rest;
}

}  // namespace tare
