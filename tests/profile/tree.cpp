// The tree that invented events make.

#include <random>

#include "invented.hpp"

using list = std::vector<std::string>;
namespace profiling = tare::profiling;

TEST_CASE("calls merge by name and parent, and siblings are sorted by time and then by name") {
  invented run;
  run.enter("step", 0);
  run.region("b", 1, 3);
  run.region("b", 3, 7);
  run.region("a", 10, 16);
  run.region("c", 20, 50);
  run.leave(60);
  run.region("b", 70, 71);
  const auto recorded = run.finish(100);
  CHECK(paths(recorded.tree) ==
        list{"step", "step/c", "step/a", "step/b", "step/Remainder", "b", "Remainder"});
  const auto twice = node_at(recorded, "step/b");
  CHECK(twice.calls == 2);
  CHECK(twice.host == microseconds(6));
  CHECK(twice.min == microseconds(2));
  CHECK(twice.max == microseconds(4));
  CHECK(twice.mean == microseconds(3));
  CHECK(twice.deviation() == microseconds(1));
  CHECK(node_at(recorded, "step/Remainder").host == microseconds(18));
  CHECK(node_at(recorded, "Remainder").host == microseconds(39));
}

TEST_CASE("a long kernel under a short launch, and the wait for it, each keep to their column") {
  invented run;
  run.enter("solve", 0);
  run.call("cudaLaunchKernel", 0, 20, 1);
  run.call("cudaDeviceSynchronize", 20, 560, 2);
  run.leave(570);
  run.work("_Z5scalePfm", 15, 555, 1);
  const auto recorded = run.finish(600);
  const auto kernel = node_at(recorded, "solve/cudaLaunchKernel/GPU: scale");
  CHECK(kernel.full_name == "scale(float*, unsigned long)");
  CHECK(kernel.host == 0);
  CHECK(node_at(recorded, "solve/cudaLaunchKernel").host == microseconds(20));
  CHECK(node_at(recorded, "solve/wait: cudaDeviceSynchronize").device == 0);
  CHECK(recorded.tree[0].device == microseconds(540));
  check_sums(recorded.tree);
}

TEST_CASE("work finds its call whether it comes early, late or never") {
  invented run;
  run.work("early", 5, 6, 1);
  run.call("cudaGraphLaunch", 0, 1, 1);
  run.call("cudaLaunchKernel", 1, 2, 2);
  run.enter("later", 2);
  for (std::uint32_t id = 1; id <= 2; ++id) {
    run.call("cudaLaunchKernel", 2, 2, id + profiling::call_index::recent_calls);
  }
  run.leave(3);
  run.work("late", 7, 8, 1);
  run.work("slow", 8, 9, 2);
  run.work("orphan", 9, 10, 77);
  const auto recorded = run.finish(10);
  for (const char* path : {"cudaGraphLaunch/GPU: early", "cudaGraphLaunch/GPU: late",
                           "cudaLaunchKernel/GPU: slow", "(call not recorded)/GPU: orphan"}) {
    CHECK(node_at(recorded, path).calls == 1);
  }
  check_sums(recorded.tree);
}

TEST_CASE("the work of a warm-up is left out") {
  invented run({.after_warm_up = true});
  run.call("cudaLaunchKernel", 0, 1, 5);
  run.work("warm", -9, -8, 4);
  run.work("body", 1, 2, 5);
  CHECK(run.finish(3).summary.launches == 1);
}

TEST_CASE("threads have their own stacks, and processes their own correlation ids") {
  invented run;
  run.enter("main", 0);
  run.call("cudaLaunchKernel", 1, 2, 1);
  run.thread = 2;
  run.region("worker", 10, 40);
  run.process = 2;
  run.call("cuLaunchKernel", 70, 80, 1);
  run.work("second", 80, 90, 1);
  run.process = run.thread = 1;
  run.work("first", 2, 4, 1);
  run.leave(50);
  const auto recorded = run.finish(100);
  CHECK(node_at(recorded, "main/cudaLaunchKernel/GPU: first").calls == 1);
  CHECK(node_at(recorded, "cuLaunchKernel/GPU: second").calls == 1);
  CHECK(node_at(recorded, "Remainder").host == microseconds(40));
  CHECK(recorded.tree[0].host == microseconds(130));
  CHECK(recorded.summary.wall == microseconds(100));
  CHECK(recorded.summary.threads == 3);
  CHECK(recorded.summary.processes == 2);
  check_sums(recorded.tree);
}

TEST_CASE("streams that overlap give busy, idle and overlapped time") {
  invented run;
  run.work("c", 50, 60, 3, {.stream = 1});
  run.work("a", 10, 30, 1, {.stream = 1});
  run.work("b", 25, 35, 2, {.stream = 2});
  run.work("other", 0, 99, 4, {.device = 1});
  const auto devices = run.finish(100).summary.devices;
  REQUIRE(devices.size() == 2);
  CHECK(devices[0].busy == microseconds(35));
  CHECK(devices[0].idle == microseconds(15));
  CHECK(devices[0].overlapped == microseconds(5));
}

TEST_CASE("coverage is exact for intervals in nearly any order, past its window") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a repeatable test
  const std::size_t count = 3 * profiling::coverage::window;
  std::vector<char> covered(10 * count + 600);
  profiling::coverage measured;
  for (std::size_t index = 0; index < count; ++index) {
    const auto start = static_cast<long>(10 * index + random() % 500);
    const auto length = static_cast<long>(random() % 20);
    std::fill_n(covered.begin() + start, length, 1);
    measured.add(start, start + length);
  }
  SUBCASE("as they are") { CHECK(measured.covered() == std::ranges::count(covered, 1)); }
  SUBCASE("with one that spans them all and comes last") {
    measured.add(-5, 11 * count);
    CHECK(std::abs(measured.covered() - static_cast<long>(11 * count + 5)) <= 1);
  }
}

TEST_CASE("unbalanced ranges are counted and closed") {
  invented run;
  run.leave(1);
  run.enter("to the end", 10);
  run.thread = 2;
  run.enter("to the thread's end", 20);
  run.send(invented::kind::thread_end, 25);
  const auto recorded = run.finish(100);
  CHECK(recorded.summary.unbalanced == 3);
  CHECK(node_at(recorded, "to the end").host == microseconds(90));
  CHECK(node_at(recorded, "to the thread's end").host == microseconds(5));
}

TEST_CASE("ranges of two families that cross are cut where they do") {
  invented run;
  run.enter("a", 0, 1);
  run.enter("b", 10, 2);
  run.leave(30, 1);
  run.leave(70, 2);
  const auto recorded = run.finish(100);
  CHECK(node_at(recorded, "a/b").host == microseconds(20));
  CHECK(node_at(recorded, "b").host == microseconds(40));
  CHECK(recorded.summary.unbalanced == 0);
  check_sums(recorded.tree);
}

TEST_CASE("dropped records are counted, and the rest still makes a tree") {
  invented run;
  run.send(invented::kind::enter_call, 0, 0, "cudaMalloc");
  run.send(invented::kind::dropped, 0, 2);
  run.call("cudaFree", 5, 6, 2);
  run.send(invented::kind::leave_call, 7, 3);
  run.send(invented::kind::dropped, 0, 40);
  const auto recorded = run.finish(10);
  CHECK(recorded.summary.dropped == 42);
  CHECK(paths(recorded.tree) == list{"cudaMalloc", "cudaFree", "Remainder"});
}

TEST_CASE("depth and names have limits, which lose no time") {
  invented run;
  SUBCASE("depth") {
    for (long level = 0; level < 1000; ++level) run.enter("down", level);
    for (long level = 0; level < 1000; ++level) run.leave(1000 + level);
    const auto recorded = run.finish(2000);
    CHECK(std::ranges::max(recorded.tree, {}, &tare::profile_node::depth).depth == 200);
    CHECK(recorded.tree[1].host == microseconds(1999));
    CHECK(recorded.summary.unbalanced == 0);
    CHECK(recorded.notes.size() == 1);
  }
  SUBCASE("names") {
    const long count = profiling::call_tree::max_nodes + 9;
    for (long step = 0; step < count; ++step) run.region(std::to_string(step), step, step + 1);
    const auto recorded = run.finish(count);
    CHECK(recorded.tree[1].name == "(other names)");
    CHECK(recorded.tree[1].host == microseconds(10));
    CHECK(recorded.notes.size() == 1);
  }
}

TEST_CASE("the launch log keeps each launch, and the host cost of each kernel's first") {
  invented run({.launches = true});
  run.call("cudaLaunchKernel", 0, 300, 1);
  run.call("cudaLaunchKernel", 300, 304, 2);
  run.call("cudaLaunchKernel", 304, 309, 3);
  run.work("small", 320, 330, 2);
  run.work("large", 330, 390, 3);
  run.work("small", 300, 310, 1, {.stream = 7, .grid = {4, 2, 1}, .registers = 32});
  run.work("Memset", 390, 399, 3, {.kind = tare::node_kind::memset});
  const auto log = *run.finish(400).log;
  REQUIRE(log.kernels.size() == 2);
  CHECK(log.kernels[0].name == "large");
  CHECK(log.kernels[0].share == doctest::Approx(0.75));
  CHECK(log.kernels[1].launches == 2);
  CHECK(*log.kernels[1].first_launch == microseconds(300));
  REQUIRE(log.launches.size() == 3);
  CHECK(log.launches[0].kernel == 1);
  CHECK(log.launches[0].grid[1] == 2);
  CHECK(log.launches[0].registers == 32);
  CHECK(log.launches[0].stream == 7);
}

TEST_CASE("set-up and tear-down are no finding, and a loop is") {
  invented run;
  bool in_a_loop = false;
  SUBCASE("set-up") {}
  SUBCASE("loop") { in_a_loop = true; }
  for (long call = 0; call < 40; ++call) {
    const bool frees = in_a_loop ? call % 2 == 1 : call >= 20;
    run.call(frees ? "cudaFree" : "cudaMalloc", 10 * call, 10 * call + 10, 0);
  }
  const auto findings = run.finish(400).findings;
  REQUIRE(findings.size() == (in_a_loop ? 1 : 0));
  if (in_a_loop) CHECK(findings[0].time == microseconds(380));
}
