// From a traced run's launches to a case's kernels, and from those to columns and to `print`.

#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <vector>

#include <tare/report/kernel_columns.hpp>
#include <tare/report/print.hpp>
#include <tare/sampling/kernel_list.hpp>

namespace tare {
namespace {

using cupti::kernel_launch;
using row = std::vector<std::string>;

cudaOccDeviceProp hopper() {
  cudaOccDeviceProp card;
  card.computeMajor = 9;
  card.maxThreadsPerBlock = 1024;
  card.maxThreadsPerMultiprocessor = 2048;
  card.regsPerBlock = card.regsPerMultiprocessor = 65536;
  card.warpSize = 32;
  card.sharedMemPerBlock = 48 << 10;
  card.sharedMemPerMultiprocessor = 228 << 10;
  card.sharedMemPerBlockOptin = 227 << 10;
  card.reservedSharedMemPerBlock = 1024;
  card.numSms = 132;
  return card;
}

kernel_launch launch_of(unsigned block, unsigned registers, std::size_t shared = 0) {
  return {.block = {{block, 1, 1}}, .registers = registers, .dynamic_shared_bytes = shared};
}

std::string occupancy_of(const kernel_launch& launch, std::optional<int> driver_blocks = {},
                         const cudaOccDeviceProp& card = hopper()) {
  kernel_facts kernel;
  detail::find_occupancy(card, launch, driver_blocks, kernel);
  return report::occupancy_text(kernel);
}

kernel_facts facts_of(const std::string& name, unsigned block = 256) {
  return {.name = name, .launches = 1, .block = {{block, 1, 1}}, .registers = 32, .occupancy = 1};
}

/// The columns of a table with a row for each list of kernels.
std::vector<row> columns_of(const std::vector<std::vector<kernel_facts>>& lists) {
  std::vector<case_result> cases(lists.size());
  report::table grid{.rows = std::vector<row>(lists.size() + 1)};
  for (std::size_t at = 0; at < lists.size(); ++at) {
    cases[at].kernels = lists[at];
    grid.cases.emplace_back(1, &cases[at]);
  }
  report::add_kernel_columns(grid);
  return grid.rows;
}

row names_shown(const std::string& one, const std::string& other) {
  const auto rows = columns_of({{facts_of(one)}, {facts_of(other)}});
  return {rows[1][0], rows[2][0]};
}

}  // namespace

TEST_CASE("occupancy names what limits it") {
  CHECK(occupancy_of(launch_of(256, 32)) == "100%");
  CHECK(occupancy_of(launch_of(256, 33)) == "75% (registers)");  // they are given in eights
  CHECK(occupancy_of(launch_of(32, 16)) == "50% (block size)");
  CHECK(occupancy_of(launch_of(768, 16)) == "75% (block size)");
  // Four would fit, but for the kilobyte that the driver keeps of each block.
  CHECK(occupancy_of(launch_of(128, 16, 57 << 10)) == "19% (shared memory)");
  CHECK(occupancy_of(launch_of(256, 128, 100 << 10)) == "25% (registers, shared memory)");
  CHECK(occupancy_of(launch_of(64, 16), 4) == "12% (barriers)");
  kernel_launch carved = launch_of(128, 16, 12000);
  carved.carve_out = 25;
  CHECK(occupancy_of(carved) == "31% (shared memory)");
  cudaOccDeviceProp future = hopper();
  future.computeMajor = 99;
  CHECK(occupancy_of(launch_of(256, 32), {}, future).empty());
}

TEST_CASE("a sample's kernels are listed once each, the longest first, and no more than a few") {
  std::vector<kernel_launch> launches;
  std::uint32_t id = 0xfffffff0U;  // ids wrap round
  const auto add = [&](const std::string& symbol, double time, unsigned block = 256) {
    kernel_launch& added = launches.emplace_back(launch_of(block, 16));
    added.symbol = symbol;
    added.time = time;
    return added.correlation = id++;
  };
  add("flush", 500);
  cupti::traced_sample sample{.summed = 1000, .gate_correlation = add("gate", 500)};
  for (int other = 1; other <= 20; ++other) add("other" + std::to_string(other), other);
  for (int step = 0; step < 50; ++step) add("_Z4stepv", step == 7 ? 2 : 1, step == 7 ? 128 : 64);
  sample.mark_correlation = add("mark", 500);

  const auto kernels = detail::list_kernels(launches, sample, {}, hopper());
  REQUIRE(kernels.size() == most_listed_kernels);
  CHECK(report::kernel_line(kernels[0]) ==
        "step: 50 launches, grid 1, block 128, 16 registers, occupancy 100%");
  CHECK(kernels[0].share == 0.051);
  CHECK(!kernels[0].local_bytes);
  CHECK(kernels[1].name == "other20");
  CHECK(kernels.back().name == "other6");
}

TEST_CASE("kernel columns leave out what all rows share, or lack") {
  kernel_facts spilling = facts_of("f()", 128);
  spilling.local_bytes = 96;
  CHECK(columns_of({{facts_of("f()")}, {facts_of("f()")}, {}}) ==
        std::vector<row>{{"regs", "occupancy"}, {"32", "100%"}, {"32", "100%"}, {"", ""}});
  CHECK(columns_of({{facts_of("f()")}, {spilling, facts_of("g()")}}) ==
        std::vector<row>{{"kernel", "grid, block", "regs", "local", "occupancy"},
                         {"f", "1, 256", "32", "", "100%"},
                         {"f +1", "1, 128", "32", "96 B", "100%"}});
  CHECK(columns_of({{}, {}}) == std::vector<row>(3));
}

TEST_CASE("kernel columns keep what tells two names apart") {
  CHECK(names_shown("void tile<float, 64, 8, true>(int)", "void tile<float, 640, 4, true>(int)") ==
        row{"<..64, 8..>", "<..640, 4..>"});
  CHECK(names_shown("void tile<1>()", "void tile<16>()") == row{"<1>", "<16>"});
  CHECK(names_shown("void tile<64>()", "plain(int)") == row{"tile<64>", "plain"});
  const std::string family(40, 'x');
  const row shown = names_shown(family + "_128x64_nn", family + "_128x32_nn");
  CHECK(shown == row{"..128x64..", "..128x32.."});
}

TEST_CASE("print gives the kernels, their local memory and the explanation") {
  case_result result;
  result.kernels = {facts_of("a()"), facts_of("b()"), facts_of("c()"), facts_of("d()")};
  result.kernels[0].static_shared_bytes = 4096;
  result.kernels[3].local_bytes = 40;
  result.explain = explain_counters{.text = "Bound by DRAM."};
  const std::string printed = to_text(result);
  for (const char* line :
       {"a: grid 1, block 256, 32 registers, 4.00 KiB shared, occupancy 100%",
        "and shorter kernels", "local memory (spills or arrays): 40 B a thread in d",
        "Bound by DRAM."}) {
    CHECK_MESSAGE(printed.find(std::string("\n  ") + line + "\n") != std::string::npos, printed);
  }
}

}  // namespace tare
