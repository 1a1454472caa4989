#pragma once

#include <functional>
#include <utility>

#include <tare/cupti/call_role.hpp>
#include <tare/cupti/launched_functions.hpp>
#include <tare/cupti/library.hpp>

namespace tare::cupti {

#if TARE_HAS_CUPTI

/// While it lives, calls a function whenever this thread is about to wait for the device, allocate
/// or free, and notes the kernels that it launches. Throws `cupti::error` if it cannot.
class blocking_call_watch {
 public:
  blocking_call_watch(std::function<void()> notify, launched_functions& launched)
      : notify_(std::move(notify)), launched_(&launched) {
    connection::on_callback = on_call;
    // The runtime's calls show as the driver calls that they make.
    check(enable_domain_(1, connection_->subscriber(), CUPTI_CB_DOMAIN_DRIVER_API),
          "cannot follow CUDA's calls");
    active = this;
  }
  blocking_call_watch(const blocking_call_watch&) = delete;
  blocking_call_watch& operator=(const blocking_call_watch&) = delete;
  ~blocking_call_watch() {
    active = nullptr;
    enable_domain_(0, connection_->subscriber(), CUPTI_CB_DOMAIN_DRIVER_API);
  }

 private:
  static void on_call(CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/, const void* data) {
    using profiling::call_role;
    const auto& call = *static_cast<const CUpti_CallbackData*>(data);
    if (active == nullptr || call.callbackSite != CUPTI_API_ENTER) return;
    active->launched_->note(call);
    const call_role role = profiling::role_of(profiling::plain_call_name(call.functionName));
    if (role != call_role::other && role != call_role::queues_work) active->notify_();
  }

  static inline thread_local const blocking_call_watch* active = nullptr;
  std::function<void()> notify_;
  launched_functions* launched_;
  std::shared_ptr<connection> connection_ = connection::open();
  decltype(&cuptiEnableDomain) enable_domain_ = TARE_CUPTI(cuptiEnableDomain);
};

#else

struct blocking_call_watch {
  blocking_call_watch(const std::function<void()>& /*notify*/, launched_functions& /*launched*/) {}
};

#endif

}  // namespace tare::cupti
