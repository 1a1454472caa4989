// The workloads of the sort study.

#include <cstdint>

#include <tare/workloads/fill_random.cuh>
#include <tare/workloads/sort/bitonic_sort.cuh>

using tare::sort_order;
using tare::workloads::bitonic_sort;
using tare::workloads::fill_parameters;
using tare::workloads::fill_random;
using tare::workloads::sort_input;
using tare::workloads::sort_parameters;

TARE_REGISTER(bitonic_sort,
              tare::types<float, std::int32_t, std::uint32_t, double, std::int64_t, std::uint64_t>)
    .by_default("float")
    .axis("row_size", &sort_parameters::row_size)
    .at_least(1)
    .at_most(sort_parameters::most_keys_a_row)
    .axis("rows", &sort_parameters::rows)
    .at_least(1)
    .at_most(sort_parameters::most_rows)
    .axis("order", &sort_parameters::order,
          {{"ascending", sort_order::ascending}, {"descending", sort_order::descending}})
    .by_default("ascending")
    .axis("pairs", &sort_parameters::pairs)
    .axis("input", &sort_parameters::input,
          {{"uniform", sort_input::uniform},
           {"sorted", sort_input::sorted},
           {"reversed", sort_input::reversed},
           {"few", sort_input::few},
           {"special", sort_input::special}})
    .by_default("uniform");

TARE_REGISTER(fill_random, tare::types<float, std::uint32_t, double, std::uint64_t>)
    .by_default("float")
    .axis("n", &fill_parameters::n)
    .at_least(1)
    .axis("seed", &fill_parameters::seed);
