#pragma once

// A suite's main function, and the hooks in it. To use a hook, `#undef` it and define it anew
// before `NVBENCH_MAIN`.

#include <tare/nvbench/api/device_code.hpp>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <string>
#include <vector>

namespace tare::front {

/// One process of a suite's program: the one that the user started, or a worker.
class program {
 public:
  program() = default;
  program(const program&) = delete;
  program& operator=(const program&) = delete;
  virtual ~program() = default;

  /// Whether benchmarks run in this process. No other should make a CUDA context.
  [[nodiscard]] virtual bool runs_cases() const = 0;
  /// Makes this process's GPU the current one.
  virtual void choose_device() = 0;
  /// Does what the command line asks, and returns the exit status.
  virtual int run() = 0;
};

/// Reads the command line. `arguments` starts with the program's name.
std::unique_ptr<program> start_program(std::vector<std::string> arguments, device_code code);

}  // namespace tare::front

/// Changes the `std::vector<std::string>` of arguments before tare reads it. It comes first, and
/// runs in every process.
#ifndef NVBENCH_MAIN_CUSTOM_ARGS_HANDLER
#define NVBENCH_MAIN_CUSTOM_ARGS_HANDLER(args) static_cast<void>(args)
#endif

// The next four run only where benchmarks do: in each worker, or with no worker in the program
// itself. What an INITIALIZE hook declares lives until the FINALIZE hook of the other name has run.

/// Before CUDA is first called.
#ifndef NVBENCH_MAIN_INITIALIZE_CUSTOM_PRE
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_PRE(argc, argv) static_cast<void>(argv)
#endif

/// With the worker's GPU as the current one.
#ifndef NVBENCH_MAIN_INITIALIZE_CUSTOM_POST
#ifdef NVBENCH_ENVIRONMENT
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_POST(argc, argv) \
  [[maybe_unused]] const auto tare_environment = NVBENCH_ENVIRONMENT(argc, argv)
#else
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_POST(argc, argv) static_cast<void>(argv)
#endif
#endif

/// After the last case.
#ifndef NVBENCH_MAIN_FINALIZE_CUSTOM_PRE
#define NVBENCH_MAIN_FINALIZE_CUSTOM_PRE() static_cast<void>(0)
#endif

#ifndef NVBENCH_MAIN_FINALIZE_CUSTOM_POST
#define NVBENCH_MAIN_FINALIZE_CUSTOM_POST() static_cast<void>(0)
#endif

/// `catch` clauses for what the hooks throw.
#ifndef NVBENCH_MAIN_CATCH_EXCEPTIONS_CUSTOM
#define NVBENCH_MAIN_CATCH_EXCEPTIONS_CUSTOM
#endif

/// The statements of `NVBENCH_MAIN`, for a main function of one's own. They return from it unless
/// the exit status is 0.
#define NVBENCH_MAIN_BODY(argc, argv)                                                       \
  {                                                                                         \
    std::vector<std::string> tare_arguments(argv, argv + argc);                             \
    NVBENCH_MAIN_CUSTOM_ARGS_HANDLER(tare_arguments);                                       \
    const auto tare_program =                                                               \
        ::tare::front::start_program(tare_arguments, ::tare::front::library_device_code()); \
    int tare_status = 0;                                                                    \
    if (tare_program->runs_cases()) {                                                       \
      NVBENCH_MAIN_INITIALIZE_CUSTOM_PRE(argc, argv);                                       \
      tare_program->choose_device();                                                        \
      {                                                                                     \
        NVBENCH_MAIN_INITIALIZE_CUSTOM_POST(argc, argv);                                    \
        tare_status = tare_program->run();                                                  \
        NVBENCH_MAIN_FINALIZE_CUSTOM_PRE();                                                 \
      }                                                                                     \
      NVBENCH_MAIN_FINALIZE_CUSTOM_POST();                                                  \
    } else {                                                                                \
      tare_status = tare_program->run();                                                    \
    }                                                                                       \
    if (tare_status != 0) return tare_status;                                               \
  }

/// Defines `main`. A program that links `tare::nvbench_main` has it already.
#define NVBENCH_MAIN                                                          \
  int main(int argc, char** argv) try {                                       \
    NVBENCH_MAIN_BODY(argc, argv)                                             \
    return 0;                                                                 \
  }                                                                           \
  NVBENCH_MAIN_CATCH_EXCEPTIONS_CUSTOM                                        \
  catch (const std::exception& tare_error) {                                  \
    static_cast<void>(std::fprintf(stderr, "tare: %s\n", tare_error.what())); \
    return EXIT_FAILURE;                                                      \
  }
