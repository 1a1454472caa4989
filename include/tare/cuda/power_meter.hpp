#pragma once

// Reads a card's power from NVML, which comes with the driver and is loaded when first used. Not
// every toolkit has its header, so the few declarations that are needed stand here.

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <tare/support/text.hpp>

namespace tare::detail {

/// It only reads. Where NVML is missing or refuses, there are no figures.
class power_meter {
 public:
  explicit power_meter(const std::string& uuid)
      : started_(call("nvmlInit_v2")),
        found_(call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &card_)) {}
  power_meter(const power_meter&) = delete;
  power_meter& operator=(const power_meter&) = delete;
  ~power_meter() {
    if (started_) static_cast<void>(call("nvmlShutdown"));
  }

  /// Takes a reading. The card renews its power figure every 100 ms.
  void read() {
    if (!found_) return;
    field_value power{.field = instant_power_field};
    if (call("nvmlDeviceGetFieldValues", card_, 1, &power) && power.status == 0) {
      watts_sum_ += power.milliwatts / 1e3;
      ++readings_;
    }
    // Drivers before 535 have only the second name.
    unsigned long long reasons = 0;
    if (call("nvmlDeviceGetCurrentClocksEventReasons", card_, &reasons) ||
        call("nvmlDeviceGetCurrentClocksThrottleReasons", card_, &reasons)) {
      reasons_ = reasons_.value_or(0) | reasons;
    }
  }

  /// The mean of the readings.
  [[nodiscard]] std::optional<double> watts() const {
    return readings_ > 0 ? std::optional(watts_sum_ / readings_) : std::nullopt;
  }

  /// What held the clock down at any reading: "none", or for example "power cap".
  [[nodiscard]] std::string reason() const {
    constexpr std::array<std::pair<unsigned long long, const char*>, 4> causes{
        {{0x4, "power cap"},
         {0x60, "temperature"},
         {0x80, "power brake"},
         {0x8, "hardware slowdown"}}};
    if (!reasons_) return "";
    std::vector<std::string> seen;
    for (const auto& [bits, cause] : causes) {
      if ((*reasons_ & bits) != 0) seen.emplace_back(cause);
    }
    return seen.empty() ? "none" : text::join(seen);
  }

 private:
  static constexpr unsigned instant_power_field = 186;

  /// `nvmlFieldValue_t`, for a field that is an unsigned integer.
  struct field_value {
    unsigned field = 0;
    unsigned scope = 0;
    long long timestamp = 0;
    long long latency = 0;
    int type = 0;
    int status = 0;
    unsigned milliwatts = 0;
    unsigned rest_of_union = 0;
  };

  /// Whether NVML has the function, and it succeeded.
  template <class... Arguments>
    requires(std::is_scalar_v<Arguments> && ...)
  [[nodiscard]] static bool call(const char* name, Arguments... arguments) {
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    void* const function = library != nullptr ? dlsym(library, name) : nullptr;
    return function != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

  void* card_ = nullptr;
  bool started_;
  bool found_;
  double watts_sum_ = 0;
  int readings_ = 0;
  std::optional<unsigned long long> reasons_;
};

}  // namespace tare::detail
