// Names, folding and the printed form; and a profile of real records.

#include <fstream>
#include <random>

#include <tare/profiler.hpp>
#include <tare/support/kernel_name.hpp>

#include "event_text.hpp"
#include "invented.hpp"

namespace profiling = tare::profiling;

namespace {

tare::profile built_from(const std::vector<held_event>& events) {
  profiling::builder built(0, {.launches = true});
  for (const auto& each : events) built(each.view());
  return built.finish(0);
}

}  // namespace

TEST_CASE("the records of `profile_subject work`, captured on an H200") {
  std::ifstream file("captured.txt");
  auto events = read_events(file);
  const auto recorded = built_from(events);
  for (const auto& [path, calls] : std::initializer_list<std::pair<const char*, std::size_t>>{
           {"step/cudaMalloc", 12},
           {"step/wait: cudaDeviceSynchronize", 12},
           {"step/cudaMemset/GPU: Memset", 12},
           {"step/cudaMemcpy/GPU: Memcpy HtoD", 1},
           {"step/cudaLaunchKernel/GPU: spin<200>", 12},
           {"replay/cudaGraphLaunch/GPU: spin<50>", 8},
           {"replay/cudaGraphLaunch/GPU: nothing", 4},
           {"worker/cudaLaunchKernel/GPU: spin<100>", 10}}) {
    CHECK(node_at(recorded, path).calls == calls);
  }
  CHECK(recorded.summary.launches == 34);
  CHECK(recorded.notes.empty());
  check_sums(recorded.tree);
  check_sums(tare::report::folded(recorded.tree));
  CHECK(recorded.findings.size() == 4);
  CHECK(recorded.findings.back().topic == "idle_gpu");

  // The device's records, shuffled and ahead of their calls, make the same profile.
  const auto host = std::stable_partition(events.begin(), events.end(), [](const held_event& each) {
    return each.bare.kind == profiling::event_kind::work;
  });
  std::shuffle(events.begin(), host, std::mt19937(1));  // NOLINT(bugprone-random-generator-seed)
  CHECK(tare::report::profile_text(built_from(events)) == tare::report::profile_text(recorded));
}

TEST_CASE("a kernel's name keeps what tells it apart") {
  using tare::text::short_kernel_name;
  CHECK(tare::demangle("f") == "f");
  CHECK(tare::demangle("_Znot one") == "_Znot one");
  CHECK(short_kernel_name("plain_c") == "plain_c");
  CHECK(short_kernel_name("void gemm::(anonymous namespace)::tile<float, 8>(void (*)(int))") ==
        "gemm::tile<float, 8>");
  CHECK(short_kernel_name(
            "void at::native::vectorized_elementwise_kernel<4, at::native::GeluCUDAKernelImpl("
            "at::TensorIteratorBase&, at::native::GeluType)::{lambda()#2}::operator()() const::"
            "{lambda(float)#1}, std::array<char*, 2ul> >(int, std::array<char*, 2ul>)") ==
        "vectorized_elementwise_kernel<4, GeluCUDAKernelImpl()::lambda, array<...> >");
  CHECK(short_kernel_name(std::string(600, 'x')).size() == 80);
  CHECK(short_kernel_name(std::string(600, '>') + "{lambda(").size() == 80);
}

TEST_CASE("the printed tree folds small nodes, scales its units and keeps names as text") {
  invented run;
  run.enter("a\x1b[2J", 0);
  run.region("tiny", 0, 1);
  run.region("tinier", 1, 1);
  run.call("cudaLaunchKernel", 1, 3, 1);
  run.leave(2'000'000);
  run.work("k", 3, 503, 1);
  run.send(invented::kind::dropped, 0, 7);
  const std::string text = tare::report::profile_text(run.finish(4'000'000));
  CHECK(text.starts_with(R"(Call tree
     host      %  device      %  calls  name
   4.00 s  100.0  500 µs  100.0      1  Total
   2.00 s   50.0  500 µs  100.0      1  ├ a [2J
  2.00 µs    0.0  500 µs  100.0      1  │ ├ cudaLaunchKernel
                  500 µs  100.0      1  │ │ └ GPU: k
  1.00 µs    0.0                        │ ├ (2 under 0.1%)
   2.00 s   50.0                        │ └ Remainder
   2.00 s   50.0                        └ Remainder

4.00 s in all: 1 kernel, 0 copies, 0 memsets; 7 records dropped.
)"));
}

TEST_CASE("the printed shares add up to 100") {
  invented run({.launches = true});
  for (const char* name : {"a", "b", "c"}) run.work(name, 0, 1, 0);
  const auto kernels = tare::report::profile_tables(run.finish(1))[1];
  std::vector<std::string> shares;
  for (const auto& row : kernels.rows) shares.push_back(row[3]);
  CHECK(shares == std::vector<std::string>{"share", "33.3%", "33.4%", "33.3%", "100.0%"});
}

TEST_CASE("a profiler collects every thread's regions, and only while it runs") {
  const tare::region before("before");
  for (int round = 0; round < 2; ++round) {
    tare::profiler recording({.cuda = false});
    CHECK_THROWS_WITH(tare::profiler(), "another tare::profiler is running");
    const auto work = [] {
      const tare::region outer("outer");
      // Names of many lengths, and enough of them to wrap the ring.
      for (std::size_t done = 0; done < 3000; ++done) {
        const tare::region inner(std::string(done % 3 * 301 + 1, 'x'));
      }
    };
    std::thread other(work);
    work();
    other.join();
    const auto recorded = recording.stop();
    CHECK(node_at(recorded, "outer").calls == 2);
    CHECK(node_at(recorded, "outer/" + std::string(603, 'x')).calls == 2000);
    CHECK(recorded.tree.size() == 7);
    CHECK(recorded.summary.unbalanced + recorded.summary.dropped == 0);
    check_sums(recorded.tree);
    CHECK_THROWS(static_cast<void>(recording.stop()));
    const tare::region between("between");
  }
}

TEST_CASE("a name of any length arrives whole") {
  const std::string letters = "abcdefghijklmnopqrstuvwxyz0123456789";
  tare::profiler recording({.cuda = false});
  for (std::size_t size = 0; size <= letters.size(); ++size) {
    const tare::region each(letters.substr(0, size));
  }
  const auto recorded = recording.stop();
  for (std::size_t size = 0; size <= letters.size(); ++size) {
    CHECK(node_at(recorded, letters.substr(0, size)).calls == 1);
  }
}

TEST_CASE("a region's time lies between two readings of the system's clock") {
  tare::profiler recording({.cuda = false});
  const auto before = profiling::now();
  {
    const tare::region nap("nap");
    usleep(30'000);
  }
  const double around = profiling::seconds(profiling::now() - before);
  const double measured = node_at(recording.stop(), "nap").host;
  CHECK(measured >= 0.0299);
  CHECK(measured <= around + 1e-4);
}
