#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include <tare/measure/dataset.hpp>
#include <tare/measure/executor.hpp>
#include <tare/memory/policy.hpp>

namespace tare::detail {

/// A prepared workload: all that its steps share.
struct case_setup {
  job& subject;
  const std::vector<buffer_plan>& plans;
  dataset& data;
  executor& on;
  bool async;

  /// Calls `act(plan, index)` for each buffer that is not empty.
  template <std::invocable<const buffer_plan&, std::size_t> Action>
  void for_each_buffer(const Action& act) const {
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (plans[index].bytes > 0) act(plans[index], index);
    }
  }
};

/// What a buffer takes with a guard band of `guard` bytes on each side.
inline std::size_t with_guards(const buffer_plan& plan, std::size_t guard) {
  return plan.bytes + 2 * guard;
}

/// One set of allocations for a case, and the moves that its data makes. Each move is complete when
/// its function returns. To the policy, a buffer's guard bands are part of it.
class placed_buffers {
 public:
  placed_buffers(const case_setup& setup, placement& place, std::size_t guard)
      : setup_(setup),
        place_(place),
        guard_(guard),
        blocks_(setup.plans.size()),
        host_(blocks_.size()),
        device_(blocks_.size()) {
    setup.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      allocation& block = blocks_[index];
      if (plan.is_placed()) {
        block = place.allocate(with_guards(plan, guard), setup.on.stream());
        host_[index] = block.host.get() + guard;
      } else {
        block.device = setup.on.allocate(with_guards(plan, guard));
      }
      block.bytes = with_guards(plan, guard);
      device_[index] = block.device.get() + guard;
    });
    setup.on.wait();
  }

  placed_buffers(const placed_buffers&) = delete;
  placed_buffers& operator=(const placed_buffers&) = delete;
  /// After an exception, queued work may still be using the memory.
  ~placed_buffers() { setup_.on.settle(); }

  [[nodiscard]] const pointers& host() const { return host_; }
  /// The buffers as the body sees them.
  [[nodiscard]] const pointers& device() const { return device_; }
  [[nodiscard]] std::size_t guard() const { return guard_; }
  /// Whether the host and the body see the same memory, which may move when either touches it.
  [[nodiscard]] bool is_shared(std::size_t index) const { return host_[index] == device_[index]; }

  /// The host writes the inputs, and touches the output pages with a byte of their poison.
  void fill() const {
    for_each_placed([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_input()) {
        copy_bytes(host_[index], setup_.data.inputs()[index], plan.bytes);
      } else {
        fill_bytes(host_[index], static_cast<unsigned char>(plan.poison[0] >> 8U), plan.bytes);
      }
    });
  }

  void to_device() const {
    for_each_placed([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_input()) {
        place_.to_device(blocks_[index], setup_.on.stream());
      } else {
        place_.claim(blocks_[index], setup_.on.stream());
      }
    });
    setup_.on.wait();
  }

  /// Ends when the host has read every output page.
  void to_host() const {
    for_each_placed([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_output()) place_.to_host(blocks_[index], setup_.on.stream());
    });
    setup_.on.wait();
    for_each_placed([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_output()) read_pages(host_[index], plan.bytes);
    });
  }

 private:
  template <std::invocable<const buffer_plan&, std::size_t> Action>
  void for_each_placed(const Action& act) const {
    setup_.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
      if (plan.is_placed()) act(plan, index);
    });
  }

  const case_setup& setup_;
  placement& place_;
  std::size_t guard_;
  std::vector<allocation> blocks_;
  pointers host_;
  pointers device_;
};

}  // namespace tare::detail
