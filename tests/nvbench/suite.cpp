// A suite in NVBench's style, on the stand-in runtime. Its kernels take the times that they state.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include <nvbench/enum_type_list.cuh>
#include <nvbench/main.cuh>
#include <nvbench/nvbench.cuh>
#include <nvbench/range.cuh>
#include <nvbench/type_strings.cuh>
#include <nvbench/types.cuh>

#include <tare/cuda/device.hpp>

#include "stand_in/stand_in.hpp"

tare::front::device_code tare::front::library_device_code() {
  return {stand_in::compiled_code().kernels, {750, 800, 1200}};
}

enum class colour : std::uint8_t { red, green };
struct opaque;
struct named {};

NVBENCH_DECLARE_TYPE_STRINGS(named, "N", "a named type");
NVBENCH_DECLARE_ENUM_TYPE_STRINGS(
    colour, [](colour value) { return value == colour::red ? "RED" : "GREEN"; },
    [](auto) { return std::string{}; })

namespace {

void log(const std::string& word) {
  if (const char* path = std::getenv("TROUBLED_LOG")) {
    std::ofstream(path, std::ios::app) << word << ' ' << getpid() << '\n';
  }
}

void kernel(cudaStream_t stream, double microseconds) {
  stand_in::launch(stream, [] {}, 1e-6 * microseconds);
}

void show(nvbench::state& state, const std::string& name, double value) {
  auto& summary = state.add_summary("test/" + name);
  summary.set_string("name", name);
  summary.set_float64("value", value);
}

template <tare::object T, colour Colour>
void typed(nvbench::state& state, nvbench::type_list<T, nvbench::enum_type<Colour>> /*types*/) {
  const auto count = static_cast<std::size_t>(state.get_int64("Elements{io}"));
  state.add_element_count(count);
  state.add_global_memory_reads<T>(count, "Size");
  state.add_global_memory_writes<T>(1);
  show(state, "colour", static_cast<int>(Colour));
  state.exec(nvbench::exec_tag::gpu | nvbench::exec_tag::no_batch, [&](nvbench::launch& launch) {
    kernel(launch.get_stream(), sizeof(T) * state.get_float64("Scale"));
  });
}
NVBENCH_BENCH_TYPES(typed, NVBENCH_TYPE_AXES(nvbench::type_list<nvbench::int32_t, double>,
                                             nvbench::enum_type_list<colour::red, colour::green>))
    .set_name("base")
    .set_type_axes_names({"T{ct}", "Colour"})
    .add_int64_power_of_two_axis("Elements{io}", nvbench::range(4, 8, 4))
    .add_float64_axis("Scale", {1, 2.5});

template <tare::front::axis_type... Types>
void nothing(nvbench::state& state, nvbench::type_list<Types...> /*types*/) {
  state.skip("only listed");
}
NVBENCH_BENCH_TYPES(
    nothing, NVBENCH_TYPE_AXES(nvbench::type_list<void, opaque, const named, std::pair<int, char>>,
                               nvbench::enum_type_list<-3, true>))
    .set_name("names")
    .add_float64_axis("Real", nvbench::range(0.1, 0.3, 0.1))
    .add_string_axis("Text", {"a b", "[x]"});

/// Every third run takes four times as long, so that its mean is not its median.
void skewed(nvbench::state& state) {
  int runs = 0;
  stand_in::seen().bytes_written = 0;
  state.exec(
      [&](nvbench::launch& launch) { kernel(launch.get_stream(), ++runs % 3 == 0 ? 40 : 10); });
  show(state, "runs", runs);
  show(state, "written", static_cast<double>(stand_in::seen().bytes_written));
  show(state, "read", state.get_summary("nv/cold/time/gpu/mean").get_float64("value"));
  show(state, "default", state.get_float64_or_default("Absent", 7));
  show(state, "device", state.get_device()->get_id());
  show(state, "ptx", state.get_device()->get_ptx_version());
  state.add_element_count(1000);
  state.add_buffer_size(64, "peak", "peak memory");
  state.add_summary("words").set_string("value", "some text");
  state.get_summary("nv/cold/time/cpu/mean").set_string("hide", "");
}
NVBENCH_BENCH(skewed).set_min_samples(30);

/// It needs its reset before every run, and counts the locals that outlive their run.
void manual(nvbench::state& state) {
  const std::string how = state.get_string("How");
  const auto alive = std::make_shared<int>();
  bool fresh = false;
  int begun = 0;
  int ended = 0;
  const auto body = [&](nvbench::launch& launch, auto& timer) {
    const std::vector locals{alive, alive};
    ++begun;
    stand_in::launch(launch.get_stream(), [&] { fresh = true; }, 500e-6);
    if (how == "never starts") return;
    if (how != "stops first") timer.start();
    if (how == "starts twice") timer.start();
    if (how == "throws" && begun == 4) throw std::runtime_error("from the body");
    stand_in::launch(
        launch.get_stream(), [&] { begun += std::exchange(fresh, false) ? 0 : 1000; }, 20e-6);
    if (how != "never stops") timer.stop();
    kernel(launch.get_stream(), 300);
    ++ended;
  };
  try {
    state.exec(nvbench::exec_tag::timer, body);
  } catch (const std::exception&) {
    log(alive.use_count() == 1 ? "unwound" : "leaked");
    throw;
  }
  show(state, "unfinished", begun - ended);
}
NVBENCH_BENCH(manual).add_string_axis("How", {"well"});

void waiting(nvbench::state& state) {
  state.exec(nvbench::exec_tag::sync, [](nvbench::launch& launch) {
    kernel(launch.get_stream(), 30);
    NVBENCH_CUDA_CALL(cudaStreamSynchronize(launch.get_stream()));
  });
}
NVBENCH_BENCH(waiting);

void own_stream(nvbench::state& state) {
  cudaStream_t stream = nullptr;
  if (state.get_string("Stream") == "unordered") {
    NVBENCH_CUDA_CALL(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    state.set_cuda_stream({stream, true});
  } else if (state.get_string("Stream") == "default") {
    state.set_cuda_stream(nvbench::make_cuda_stream_view(stream));
  } else {
    stream = state.get_cuda_stream();
  }
  state.exec(
      [&](nvbench::launch& launch) { kernel(stream, launch.get_stream() == stream ? 15 : 1); });
}
NVBENCH_BENCH(own_stream).add_string_axis("Stream", {"unordered", "default", "given"});

void troubled(nvbench::state& state) {
  const std::string fault = state.get_string("Fault");
  log(fault);
  if (fault == "skips") state.skip("not today");
  if (fault == "throws") throw std::runtime_error("from the function");
  if (fault == "too large") throw std::bad_alloc();
  if (fault == "no exec") return;
  if (fault == "wrong axis") static_cast<void>(state.get_int64("Fault"));
  if (fault == "wrong tag") state.exec(nvbench::exec_tag::no_gpu, [](nvbench::launch&) {});
  if (fault == "crashes") static_cast<void>(std::raise(SIGSEGV));
  if (fault == "exits") NVBENCH_CUDA_CALL_NOEXCEPT(cudaErrorMemoryAllocation);
  if (fault == "hangs") pause();
  if (fault == "stops the run" && std::getenv("STOP") != nullptr) {
    kill(getppid(), SIGTERM);
    pause();
  }
  const auto body = [&](nvbench::launch& launch) {
    stand_in::launch(launch.get_stream(), [fault] {
      if (fault.ends_with("illegal access")) stand_in::illegal_access();
    });
    if (fault.ends_with("an exception")) throw std::runtime_error("from the body");
  };
  try {
    state.exec(body);
  } catch (const std::exception&) {
    if (fault.starts_with("skips after")) state.skip("caught");
    if (fault == "illegal access") throw;
    return;
  }
  if (fault == "two execs")
    state.exec([](nvbench::launch& launch) { kernel(launch.get_stream(), 50); });
  static_cast<void>(state.get_summary("nv/cold/time/gpu/mean"));
}
NVBENCH_BENCH(troubled).add_string_axis("Fault", {"none"});

template <int Microseconds>
void twin(nvbench::state& state) {
  state.exec([](nvbench::launch& launch) { kernel(launch.get_stream(), Microseconds); });
}
NVBENCH_BENCH(twin<3>).set_name("twin").add_int64_axis("N", {5, 5}).set_max_noise(3);
NVBENCH_BENCH(twin<6>).set_name("twin");

void on_cpu(nvbench::state& state) {
  show(state, "has device", state.get_device().has_value() ? 1 : 0);
  state.exec(nvbench::exec_tag::no_gpu | nvbench::exec_tag::timer,
             [](nvbench::launch&, auto& timer) {
               timer.start();
               timer.stop();
             });
}
NVBENCH_BENCH(on_cpu).set_is_cpu_only(true).set_timeout(0.01);

/// A mistake in registering, which only `--broken` makes.
void take_own_options(std::vector<std::string>& arguments) {
  if (std::erase(arguments, "--broken") > 0) {
    NVBENCH_BENCH(waiting).set_name("broken").set_type_axes_names({"T"});
  }
  std::erase(arguments, "--pool");
  std::erase(arguments, "--no-pool");
}

/// As cuDF's, it reads an option of its own and holds device memory.
struct environment {
  environment(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    if (std::ranges::count(words, "--no-pool") > 0) throw std::runtime_error("no pool");
    if (std::ranges::count(words, "--pool") > 0)
      log("pool:" + std::to_string(tare::current_device()));
  }
  environment(const environment&) = delete;
  environment& operator=(const environment&) = delete;
  ~environment() { log("released"); }
};

}  // namespace

#undef NVBENCH_MAIN_CUSTOM_ARGS_HANDLER
#define NVBENCH_MAIN_CUSTOM_ARGS_HANDLER(args) take_own_options(args)
#undef NVBENCH_MAIN_INITIALIZE_CUSTOM_PRE
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_PRE(argc, argv) log("first")
#undef NVBENCH_MAIN_INITIALIZE_CUSTOM_POST
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_POST(argc, argv) const environment held(argc, argv);
#undef NVBENCH_MAIN_FINALIZE_CUSTOM_PRE
#define NVBENCH_MAIN_FINALIZE_CUSTOM_PRE() log("finished")
#undef NVBENCH_MAIN_FINALIZE_CUSTOM_POST
#define NVBENCH_MAIN_FINALIZE_CUSTOM_POST() log("last")

NVBENCH_MAIN
