#include <nvbench/nvbench.cuh>

static void idle(nvbench::state& state) {
  state.exec([](nvbench::launch&) {});
}
NVBENCH_BENCH(idle).add_int64_axis("N", {1, 2}).set_is_cpu_only(true);
