// The Sedov blast.

#include <tare/workloads/sedov/blast.cuh>

using tare::sedov::blast;
using tare::sedov::temporaries;

TARE_REGISTER(blast)
    .axis("n", &blast::n)
    .at_least(1)
    .at_most(tare::sedov::longest_edge)
    .axis("cycles", &blast::cycles)
    .at_least(0)
    .axis("scratch", &blast::scratch,
          {{"reuse", temporaries::reuse}, {"fresh", temporaries::fresh}})
    .by_default("reuse")
    .axis("first_step", &blast::first_step)
    .at_least(1e-12)
    .at_most(tare::sedov::stop_time);
