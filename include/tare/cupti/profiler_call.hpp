#pragma once

// How the profiling functions of CUPTI are called. They came with CUDA 12.6.

#include <tare/cupti/library.hpp>

#ifndef TARE_HAS_COUNTERS
#if TARE_HAS_CUPTI && __has_include(<cupti_range_profiler.h>)
#define TARE_HAS_COUNTERS 1
#else
#define TARE_HAS_COUNTERS 0
#endif
#endif

#if TARE_HAS_COUNTERS

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <dlfcn.h>

#include <string>
#include <vector>

#include <tare/support/concepts.hpp>

/// Calls a function with its block of parameters, and gives the block as the call left it.
#define TARE_PROFILER_CALL(function, block, ...)                        \
  ::tare::cupti::detail::call_profiler(TARE_CUPTI(function), #function, \
                                       block{.structSize = block##_STRUCT_SIZE, __VA_ARGS__})

namespace tare::cupti {

/// As `check`, but with the remedy where there is one.
inline void check_profiler(CUptiResult code, const char* function) {
  if (code == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) {
    throw error(
        "the driver lets only administrators read them; run as root (in a container, with "
        "CAP_SYS_ADMIN), or load the nvidia module with NVreg_RestrictProfilingToAdminUsers=0");
  }
  if (code == CUPTI_ERROR_HARDWARE_BUSY) {
    throw error("another program is reading them; end that profiler, or pause DCGM's profiling");
  }
  check(code, function);
}

namespace detail {

/// CUPTI looks for this library on the loader's path alone, where its own folder may not be.
inline void load_metric_library() {
  [[maybe_unused]] static void* const loaded = []() -> void* {
    Dl_info own{};
    if (dladdr(dlsym(library(), "cuptiGetVersion"), &own) == 0) return nullptr;
    const std::string path = own.dli_fname;
    return dlopen((path.substr(0, path.rfind('/') + 1) + "libnvperf_host.so").c_str(), RTLD_LAZY);
  }();
}

template <object Block>
Block call_profiler(CUptiResult (*function)(Block*), const char* name, Block block) {
  load_metric_library();
  check_profiler(function(&block), name);
  return block;
}

inline std::vector<const char*> c_strings(const std::vector<std::string>& names) {
  std::vector<const char*> pointers;
  for (const auto& name : names) pointers.push_back(name.c_str());
  return pointers;
}

}  // namespace detail
}  // namespace tare::cupti

#endif
