// The workloads of UVMAsyncBench (Li et al., IISWC 2023), gemm aside.

#include <tare/workloads/conv2d.cuh>
#include <tare/workloads/conv3d.cuh>
#include <tare/workloads/gemv.cuh>
#include <tare/workloads/saxpy.cuh>
#include <tare/workloads/vector_rand.cuh>
#include <tare/workloads/vector_seq.cuh>

using namespace tare::workloads;

// clang-format off
TARE_REGISTER(vector_seq, tare::study_policies)
    .axis("n", &vector_seq::n).at_least(1)
    .sizes({1 << 18, 1 << 21, 1 << 24, 1 << 27, 1 << 30, 1ULL << 33})
    .axis("repeats", &vector_seq::repeats).at_least(1).at_most(vector_seq::most_repeats)
    .axis("blocks", &vector_seq::blocks).at_least(1).at_most(vector_seq::most_blocks).tuning()
    .axis("threads", &vector_seq::threads).at_least(1).at_most(vector_seq::most_threads)
    .search("32:1024:*2");

TARE_REGISTER(vector_rand, tare::study_policies)
    .axis("n", &vector_rand::n).at_least(1)
    .sizes({1 << 18, 1 << 21, 1 << 24, 1 << 27, 1 << 30, 1ULL << 33})
    .axis("repeats", &vector_rand::repeats).at_least(1).at_most(vector_rand::most_repeats)
    .axis("window", &vector_rand::window).at_least(1);

TARE_REGISTER(saxpy, tare::study_policies)
    .axis("n", &saxpy::n).at_least(1)
    .sizes({1 << 18, 1 << 21, 1 << 24, 1 << 27, 1 << 30, 1ULL << 32})
    .axis("repeats", &saxpy::repeats).at_least(1).at_most(saxpy::most_repeats);

TARE_REGISTER(gemv, tare::study_policies)
    .axis("n", &gemv::n).at_least(1).sizes({512, 1024, 4096, 8192, 32768, 65536})
    .axis("rows", &gemv::rows).at_least(1)
    .axis("cols", &gemv::cols).at_least(1);

TARE_REGISTER(conv2d, tare::study_policies)
    .axis("n", &conv2d::n).at_least(1).sizes({512, 1024, 4096, 8192, 32768, 65536})
    .axis("rows", &conv2d::rows).at_least(1)
    .axis("cols", &conv2d::cols).at_least(1);

TARE_REGISTER(conv3d, tare::study_policies)
    .axis("n", &conv3d::n).at_least(1).sizes({48, 96, 192, 384, 768, 1536})
    .axis("planes", &conv3d::planes).at_least(1)
    .axis("rows", &conv3d::rows).at_least(1)
    .axis("cols", &conv3d::cols).at_least(1);
// clang-format on
