// A program on the stand-in runtime whose case `i == bad` misbehaves as `how` says.
//
// With TROUBLED_LOG set, each point appends `i pid` to that file when it is prepared. While a file
// of that name plus `.lost` exists, a new process finds one GPU fewer. Each point opens the library
// that TROUBLED_OPENS names. The points whose `i` is TROUBLED_DROPS or more are not in the program.

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <optional>
#include <string>

#include <tare/memory/standard.hpp>
#include <tare/registry/registration.hpp>

#include "stand_in/stand_in.hpp"

/// From the shared library of subject.cpp.
int subject_answer(int asked);

namespace {

std::string log_path() {
  const char* const path = std::getenv("TROUBLED_LOG");
  return path != nullptr ? path : "/dev/null";
}

struct troubled {
  static constexpr auto name = "troubled";
  int i = 0;
  int j = 0;
  int bad = -1;
  std::string how = "well";
  unsigned pause_ms = 0;
  std::optional<int>
      variant{};  ///< a tuning axis; under "waits", the variant 1 makes the host wait
  std::shared_ptr<void> table{};

  [[nodiscard]] bool does(const char* deed) const { return i == bad && how == deed; }

  void prepare() {
    if (does("abort_at_end")) table.reset(this, [](void*) { std::abort(); });
    if (does("free_twice")) table.reset(this, [](void* freed) { cudaFree(freed); });
    if (const char* const library = std::getenv("TROUBLED_OPENS");
        library != nullptr && dlopen(library, RTLD_NOW) == nullptr) {
      tare::fail(dlerror());
    }
    std::ofstream(log_path(), std::ios::app) << i << ' ' << getpid() << '\n';
    usleep(1000 * pause_ms);
    while (does("hang_early")) pause();
  }

  [[nodiscard]] static auto buffers() { return std::tuple{tare::out<int>(1)}; }

  void run(tare::launch launch, tare::span<int> answer) const {
    stand_in::launch(launch.stream(), [this, answer] {
      if (does("lose_gpu")) std::ofstream(log_path() + ".lost").put('\n');
      if (does("illegal") || does("lose_gpu")) stand_in::illegal_access();
      answer[0] = does("wrong") ? -1 : i;
    });
    if (does("waits") && variant == 1) tare::check(cudaStreamSynchronize(launch.stream()));
  }

  void reference(tare::span<int> answer) const {
    if (does("crash")) static_cast<void>(std::raise(SIGSEGV));
    if (does("killed")) static_cast<void>(std::raise(SIGKILL));
    if (does("exit")) std::exit(0);
    if (does("print")) static_cast<void>(std::fputs("\"}]\nr{no newline", stdout));
    if (does("slow")) usleep(200'000);
    if (does("fork")) {
      if (fork() == 0) sleep(3);
      _exit(7);
    }
    while (does("hang")) pause();
    answer[0] = subject_answer(i);
  }
};

const bool registered = [] {
  if (const char* const count = std::getenv("STAND_IN_DEVICES");
      count != nullptr && access((log_path() + ".lost").c_str(), F_OK) == 0) {
    setenv("STAND_IN_DEVICES", std::to_string(std::stoi(count) - 1).c_str(), 1);
  }
  tare::detail::enroll<troubled>(tare::detail::registered(), tare::policies<tare::standard>{},
                                 stand_in::compiled_code())
      .axis("i", &troubled::i)
      .at_least(0)
      .axis("j", &troubled::j)
      .axis("bad", &troubled::bad)
      .axis("how", &troubled::how)
      .axis("pause_ms", &troubled::pause_ms)
      .axis("variant", &troubled::variant)
      .tuning()
      .where([](const troubled& point) {
        const char* const first = std::getenv("TROUBLED_DROPS");
        return first == nullptr || point.i < std::stoi(first);
      });
  tare::detail::registered().studies.push_back(
      {.name = "brief", .parts = {{"troubled"}}, .precision = 0, .budget = 0.01});
  return true;
}();

}  // namespace
