#pragma once

// The hardware counters that an explanation rests on. A chip may lack any of them.

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace tare {

struct explain_metric {
  const char* label;
  const char* name;  ///< CUPTI's

  [[nodiscard]] bool operator==(const explain_metric& other) const {
    return std::string_view(name) == other.name;
  }
};

namespace metric {

// clang-format off
/// Shares of peak are over the kernel's whole time and the whole card, as in Nsight Compute's
/// "speed of light", so that they can be ranked.
inline constexpr explain_metric
    dram{"DRAM use", "dram__throughput.avg.pct_of_peak_sustained_elapsed"},
    l2{"L2 use", "lts__throughput.avg.pct_of_peak_sustained_elapsed"},
    l1{"L1 use", "l1tex__throughput.avg.pct_of_peak_sustained_elapsed"},
    shared{"shared use", "l1tex__data_pipe_lsu_wavefronts_mem_shared.avg.pct_of_peak_sustained_elapsed"},
    constants{"constant use", "idc__request_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    atomics{"atomic use", "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed"},
    issue{"issue use", "sm__issue_active.avg.pct_of_peak_sustained_elapsed"},
    fma{"FMA use", "sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    fma_heavy{"heavy FMA use", "sm__pipe_fmaheavy_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    alu{"ALU use", "sm__pipe_alu_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    fp16{"FP16 use", "sm__inst_executed_pipe_fp16.avg.pct_of_peak_sustained_elapsed"},
    fp16_in_fma{"FP16 use of FMA", "sm__inst_executed_pipe_fma_type_fp16.avg.pct_of_peak_sustained_elapsed"},
    fp64{"FP64 use", "sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    tensor{"tensor use", "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    special{"XU use", "sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_elapsed"},
    load_store{"LSU use", "sm__inst_executed_pipe_lsu.avg.pct_of_peak_sustained_elapsed"},
    sm_active{"SMs active", "sm__cycles_active.avg.pct_of_peak_sustained_elapsed"};

inline constexpr explain_metric
    time{"counted time", "gpu__time_duration.sum"},
    occupancy{"achieved occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active"},
    loads{"global loads", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    stores{"global stores", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    instructions{"instructions", "smsp__inst_executed.sum"},
    thread_instructions{"thread instructions", "smsp__thread_inst_executed_pred_on.sum"},
    loaded_bytes{"bytes/sector loaded", "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio"},
    stored_bytes{"bytes/sector stored", "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.ratio"},
    sectors{"L1 sectors", "l1tex__t_sectors.sum"},
    load_sectors{"sectors loaded", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    store_sectors{"sectors stored", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    local_load_sectors{"local sectors loaded", "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum"},
    local_store_sectors{"local sectors stored", "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"},
    host_sectors{"host sectors", "lts__t_sectors_srcunit_tex_aperture_sysmem.sum"},
    atomic_wavefronts{"atomic wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum"},
    wavefronts{"shared wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"},
    conflicts{"bank conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"};

/// The cycles that a warp spends on each instruction: in all, and then by what it waits for.
inline constexpr explain_metric
    warp_cycles{"cycles/instruction", "smsp__average_warps_active_per_issue_active.ratio"},
    memory_wait{"for memory", "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio"},
    shared_wait{"for shared or XU", "smsp__average_warps_issue_stalled_short_scoreboard_per_issue_active.ratio"},
    result_wait{"for a result", "smsp__average_warps_issue_stalled_wait_per_issue_active.ratio"},
    barrier_wait{"at a barrier", "smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio"},
    fence_wait{"at a fence", "smsp__average_warps_issue_stalled_membar_per_issue_active.ratio"},
    queue_wait{"for the load queue", "smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio"},
    store_wait{"for stores", "smsp__average_warps_issue_stalled_drain_per_issue_active.ratio"},
    fetch_wait{"for instructions", "smsp__average_warps_issue_stalled_no_instruction_per_issue_active.ratio"},
    sleep{"asleep", "smsp__average_warps_issue_stalled_sleeping_per_issue_active.ratio"};

inline constexpr std::array all{
    dram, l2, l1, shared, constants, atomics, issue, fma, fma_heavy, alu, fp16, fp16_in_fma, fp64,
    tensor, special, load_store, sm_active, time, occupancy, instructions, thread_instructions,
    loads, stores, loaded_bytes, stored_bytes, sectors, load_sectors, store_sectors,
    local_load_sectors, local_store_sectors, host_sectors, wavefronts, atomic_wavefronts, conflicts,
    warp_cycles, memory_wait, shared_wait, result_wait, barrier_wait, fence_wait, queue_wait,
    store_wait, fetch_wait, sleep};
// clang-format on

}  // namespace metric

inline std::vector<std::string> explain_metric_names() {
  std::vector<std::string> names;
  for (const explain_metric& each : metric::all) names.emplace_back(each.name);
  return names;
}

}  // namespace tare
