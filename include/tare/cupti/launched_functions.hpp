#pragma once

// CUPTI's records give no kernel's local memory or barriers. The driver knows both, by the handle
// that the launch was called with.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <tare/cupti/call_role.hpp>
#include <tare/cupti/kernel_launch.hpp>
#include <tare/support/concepts.hpp>

namespace tare::cupti {

/// What the driver says of the function of one launch.
struct function_facts {
  std::optional<std::size_t> local_bytes;
  std::optional<int> blocks_per_multiprocessor;
};

#if TARE_HAS_CUPTI

// How the arguments of the driver's launches start. CUPTI's own types for them come only with
// cupti.h, which would add those of every call to each build.

struct launch_arguments {
  CUfunction f;
};
struct extended_launch_arguments {
  const CUlaunchConfig* config;
  CUfunction f;
};

/// The handles of the kernels that a thread has launched. A graph's launch shows none.
class launched_functions {
 public:
  /// Takes any call of the driver, as it is entered.
  void note(const CUpti_CallbackData& call) {
    const std::string_view name = profiling::plain_call_name(call.functionName);
    if (name == "cuLaunchKernel" || name == "cuLaunchCooperativeKernel")
      keep<launch_arguments>(call);
    if (name == "cuLaunchKernelEx") keep<extended_launch_arguments>(call);
    if (name.ends_with("Unload")) calls_.clear();  // any of the handles may now dangle
  }

  /// Asks the driver, and so is not for use within a callback.
  [[nodiscard]] function_facts facts_of(const kernel_launch& launch) const {
    for (const launch_call& call : calls_) {
      if (call.correlation == launch.correlation) return ask_driver(call.function, launch);
    }
    return {};
  }

 private:
  struct launch_call {
    std::uint32_t correlation;
    CUfunction function;
  };

  template <object Arguments>
  void keep(const CUpti_CallbackData& call) {
    calls_.push_back({call.correlationId, static_cast<const Arguments*>(call.functionParams)->f});
  }

  /// Whether the driver has the function, and the call succeeded. Nothing links the driver.
  template <object Pointer, object... Arguments>
  static bool call_driver(const char* name, Arguments... arguments) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    void* const address = driver != nullptr ? dlsym(driver, name) : nullptr;
    return address != nullptr && reinterpret_cast<Pointer>(address)(arguments...) == CUDA_SUCCESS;
  }

  static function_facts ask_driver(CUfunction function, const kernel_launch& launch) {
    int local = 0;
    const auto ask_local = [&] {
      return call_driver<decltype(&cuFuncGetAttribute)>(
          "cuFuncGetAttribute", &local, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
    };
    if (!ask_local()) {
      // A launch takes a kernel of a library in place of its function in this context.
      const bool found = call_driver<decltype(&cuKernelGetFunction)>(
          "cuKernelGetFunction", &function, reinterpret_cast<CUkernel>(function));
      if (!found || !ask_local()) return {};
    }
    int blocks = 0;
    const bool counted = call_driver<decltype(&cuOccupancyMaxActiveBlocksPerMultiprocessor)>(
        "cuOccupancyMaxActiveBlocksPerMultiprocessor", &blocks, function,
        static_cast<int>(launch.block.count()), launch.dynamic_shared_bytes);
    return {static_cast<std::size_t>(local),
            counted && blocks > 0 ? std::optional(blocks) : std::nullopt};
  }

  std::vector<launch_call> calls_;
};

#else

struct launched_functions {
  [[nodiscard]] static function_facts facts_of(const kernel_launch& /*launch*/) { return {}; }
};

#endif

}  // namespace tare::cupti
