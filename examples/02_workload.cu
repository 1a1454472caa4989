// One workload under several memory policies, timers and settings.

#include <tare/tare.cuh>

#include "axpy.cuh"

int main() {
  tare::print(tare::benchmark<axpy>{}.run());
  tare::print(tare::benchmark<axpy, tare::uvm_prefetch, tare::event_timer>{}.run({.n = 1 << 20}));
  tare::print(tare::benchmark<axpy, tare::pinned>{{.cache = tare::cache_state::warm}}.run());
  tare::print(tare::benchmark<axpy, tare::host>{{.budget = 0.1}}.run({.n = 1 << 20}));
}
