// The two studies of UVMAsyncBench (Li et al., IISWC 2023).

#include <tare/workload.cuh>

TARE_STUDY(.name = "modes",
           .parts = {{"vector_seq"},
                     {"vector_rand"},
                     {"saxpy"},
                     {"gemv"},
                     {"2DCONV"},
                     {"3DCONV"},
                     {"gemm"}},
           .by_default = true);
TARE_STUDY(.name = "threads",
           .parts = {{"vector_seq", {"blocks=64", "threads=1024,512,256,128,64,32"}}});
