#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <tare/cuda/gpu.hpp>
#include <tare/measure/dataset.hpp>
#include <tare/measure/job.hpp>
#include <tare/memory/policy.hpp>

namespace tare::detail {

/// A prepared case: all that its steps share. `device` is null under `host`.
struct case_setup {
  job& subject;
  const std::vector<buffer_plan>& plans;
  dataset& data;
  placement& place;
  gpu* device;
  bool async;

  [[nodiscard]] cudaStream_t stream() const {
    return device != nullptr ? device->stream() : nullptr;
  }
  void wait() const {
    if (device != nullptr) gpu::synchronize();
  }
};

/// Whether the memory policy decides where a buffer lives.
inline bool is_placed(const buffer_plan& plan) {
  return plan.role != role::scratch && plan.bytes > 0;
}

/// One set of allocations for a case, and the moves that its data makes. Each move is complete when
/// its function returns, unless the function says that it only queues it.
class placed_buffers {
 public:
  explicit placed_buffers(const case_setup& setup) : setup_(setup) {
    for (const auto& plan : setup.plans) {
      allocation& buffer = buffers_.emplace_back();
      if (is_placed(plan)) {
        buffer = setup.place.allocate(plan.bytes, setup.stream());
      } else if (plan.bytes > 0 && setup.device != nullptr) {
        buffer.device = device_memory(plan.bytes);
      }
      buffer.bytes = plan.bytes;
      host_.push_back(buffer.host.get());
      device_.push_back(buffer.device.get());
    }
    setup.wait();
  }

  placed_buffers(const placed_buffers&) = delete;
  placed_buffers& operator=(const placed_buffers&) = delete;
  ~placed_buffers() {
    // After an exception, queued work may still be using the memory.
    if (setup_.device != nullptr) forget(cudaDeviceSynchronize());
  }

  [[nodiscard]] const pointers& host() const { return host_; }

  /// The host writes the inputs and touches the output pages.
  void fill() const {
    each([&](const buffer_plan& plan, std::size_t index) { fill_one(plan, index); });
  }

  void to_device() const {
    each([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_input()) {
        setup_.place.to_device(buffers_[index], setup_.stream());
      } else {
        setup_.place.claim(buffers_[index], setup_.stream());
      }
    });
    setup_.wait();
  }

  /// Runs the workload's set-up, and returns its body.
  [[nodiscard]] std::function<void()> bind() const {
    if (setup_.device == nullptr) return [this] { setup_.subject.reference(host_); };
    auto body = setup_.subject.bind(setup_.device->launch(), setup_.async, device_);
    setup_.wait();
    return body;
  }

  /// Ends when the host has read every output page.
  void to_host() const {
    each([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_output()) setup_.place.to_host(buffers_[index], setup_.stream());
    });
    setup_.wait();
    each([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_output()) read_pages(host_[index], plan.bytes);
    });
  }

  /// Poisons the outputs where kernels see them: fresh device memory may hold an earlier right
  /// answer. With `copies_only`, memory that the host shares is left where it is.
  void poison(bool copies_only) const {
    if (setup_.device == nullptr) return;
    each([&](const buffer_plan& plan, std::size_t index) {
      if (plan.role != role::out || (copies_only && host_[index] == device_[index])) return;
      setup_.device->kernels().fill(setup_.stream(), device_[index], plan.poison, plan.bytes);
    });
    setup_.wait();
  }

  /// Keeps a device copy of each `inout` buffer as it is now.
  void keep_originals() {
    if (setup_.device == nullptr) return;
    originals_.resize(buffers_.size());
    each([&](const buffer_plan& plan, std::size_t index) {
      if (plan.role != role::inout) return;
      originals_[index] = device_memory(plan.bytes);
      copy_on_device(originals_[index].get(), device_[index], plan.bytes);
    });
    setup_.wait();
  }

  /// Queues the return of each `inout` buffer to its first values. Under `host` the outputs go back
  /// to zero as well.
  void restore() const {
    each([&](const buffer_plan& plan, std::size_t index) {
      if (setup_.device == nullptr && plan.is_output()) {
        fill_one(plan, index);
      } else if (plan.role == role::inout) {
        copy_on_device(device_[index], originals_[index].get(), plan.bytes);
      }
    });
  }

 private:
  template <std::invocable<const buffer_plan&, std::size_t> Action>
  void each(const Action& act) const {
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
      if (is_placed(setup_.plans[index])) act(setup_.plans[index], index);
    }
  }

  // A reference may count on outputs of zero. For a kernel they are poison.
  void fill_one(const buffer_plan& plan, std::size_t index) const {
    if (plan.is_input()) {
      copy_bytes(host_[index], setup_.data.inputs()[index], plan.bytes);
    } else {
      fill_bytes(host_[index], setup_.device != nullptr ? plan.poison : 0, plan.bytes);
    }
  }

  // By a kernel, which leaves managed pages on the device; cudaMemcpy promises no such thing.
  void copy_on_device(std::byte* to, const std::byte* from, std::size_t bytes) const {
    setup_.device->kernels().copy(setup_.stream(), to, from, bytes);
  }

  case_setup setup_;
  std::vector<allocation> buffers_;
  std::vector<memory> originals_;
  pointers host_;
  pointers device_;
};

}  // namespace tare::detail
