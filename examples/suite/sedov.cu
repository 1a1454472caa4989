// The Sedov blast, and the three sizes at which it is compared with LULESH.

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

TARE_STUDY(.name = "sedov", .parts = {{"sedov", {"n=30", "cycles=0"}},
                                      {"sedov", {"n=64", "cycles=64"}},
                                      {"sedov", {"n=128", "cycles=100"}}});
