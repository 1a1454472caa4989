// A program on the stand-in runtime whose kernel is fastest where `block` equals `n`, and whose
// variant `block == bad` misbehaves as `how` says. With TUNABLE_LOG set, it appends a line to that
// file for each reference, upload and visit. With the one argument `library` it calls tare::tune.

#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string>

#include <tare/registry/registration.hpp>
#include <tare/tune.hpp>

#include "../../cmake/command_line.hpp"
#include "stand_in/stand_in.hpp"

namespace {

void note(const std::string& line) {
  const char* const path = std::getenv("TUNABLE_LOG");
  if (path != nullptr) std::ofstream(path, std::ios::app) << line << '\n';
}

struct noted : tare::standard {
  static constexpr auto name = "noted";

  void to_device(const tare::allocation& block, cudaStream_t stream) {
    note("upload");
    standard::to_device(block, stream);
  }
};

struct tunable {
  static constexpr auto name = "tunable";
  int n = 4;
  int bad = -1;
  std::string how = "well";
  unsigned pause_ms = 0;
  int block = 2;
  std::optional<int> idle{};  ///< a tuning axis that makes no difference

  [[nodiscard]] bool does(const char* deed) const { return block == bad && how == deed; }

  void prepare() const {
    note("visit " + std::to_string(n) + " " + std::to_string(block));
    usleep(1000 * pause_ms);
    if (does("crash")) static_cast<void>(std::raise(SIGSEGV));
  }

  [[nodiscard]] auto buffers() const {
    return std::tuple{tare::in<float>(64), tare::inout<float>(64), tare::out<int>(1),
                      tare::scratch<char>(static_cast<std::size_t>(block))};
  }

  void run(tare::launch launch, tare::span<const float> x, tare::span<float> y, tare::span<int> z,
           tare::span<char> /*room*/) const {
    if (does("too_large")) tare::check(cudaErrorLaunchOutOfResources);
    static int runs = 0;
    const bool late = does("wrong_later") && ++runs > 12;
    const auto body = [this, x, y, z, late] {
      // Each variant rounds in its own way, so that no two leave the same bytes.
      for (std::size_t at = 0; at < y.size(); ++at)
        y[at] += x[at] + 1e-6F * static_cast<float>(block);
      if (does("wrong") || late) y[3] += 1;
      if (does("spoils_input")) const_cast<float&>(x[0]) = 7;  // NOLINT(*-const-cast): the mistake
      if (does("illegal")) stand_in::illegal_access();
      if (!does("lazy")) z[0] = n;
    };
    stand_in::launch(launch.stream(), body, 1e-4 * (1 + 0.1 * std::abs(block - n)));
    if (does("waits")) tare::check(cudaStreamSynchronize(launch.stream()));
  }

  void reference(tare::span<const float> x, tare::span<float> y, tare::span<int> z) const {
    note("reference");
    for (std::size_t at = 0; at < y.size(); ++at) y[at] += x[at];
    z[0] = n;
  }
};

}  // namespace

int main(int argc, char** argv) try {
  tare::detail::enroll<tunable>(tare::detail::registered(), tare::policies<noted>{},
                                stand_in::compiled_code())
      .axis("n", &tunable::n)
      .axis("bad", &tunable::bad)
      .axis("how", &tunable::how)
      .axis("pause_ms", &tunable::pause_ms)
      .axis("block", &tunable::block)
      .search("1:8")
      .axis("idle", &tunable::idle)
      .tuning();
  if (argc != 2 || argv[1] != std::string("library"))
    return tare::cli::run_command_line(argc, argv);
  const tare::results found = tare::tune({.axes = {"n=3,6"}, .timer = "event"});
  for (const auto& each : tare::winners(found)) note("winner " + tare::case_name(each));
  tare::print(found);
  return 0;
} catch (const std::exception& why) {
  note(why.what());
  return 1;
}
