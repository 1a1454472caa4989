#pragma once

#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include <tare/measure/dataset.hpp>
#include <tare/measure/workspace.hpp>
#include <tare/memory/policy.hpp>

namespace tare::detail {

/// A prepared workload: all that its steps share.
struct case_setup : judged_job {
  dataset& data;
  workspace& on;
  bool async;

  /// Calls `act(plan, index)` for each buffer that is not empty.
  template <std::invocable<const buffer_plan&, std::size_t> Action>
  void for_each_buffer(const Action& act) const {
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (plans[index].bytes > 0) act(plans[index], index);
    }
  }
};

/// How a set of a case's buffers is laid out. The default is that of a life cycle.
struct buffer_layout {
  bool resident = false;  ///< inputs that are made on the device do not come from the host
  std::size_t guard = 0;  ///< bytes on each side of a buffer

  [[nodiscard]] std::size_t bytes(const buffer_plan& plan) const { return plan.bytes + 2 * guard; }
  [[nodiscard]] bool has_host_side(const buffer_plan& plan) const {
    return plan.is_placed() && !(resident && plan.device_only);
  }
  [[nodiscard]] bool host_writes(const buffer_plan& plan) const {
    return plan.is_input() && !(resident && plan.made_on_device());
  }
};

/// One set of allocations for a case, and the moves that its data makes. Each move is complete when
/// its function returns. To the policy, a buffer's guard bands are part of it.
class placed_buffers {
 public:
  /// Blocks that `kept` holds are used in place of new ones, and all but `scratch` go back there.
  placed_buffers(const case_setup& setup, placement& place, const buffer_layout& layout,
                 kept_data* kept = nullptr)
      : setup_(setup),
        place_(place),
        layout_(layout),
        kept_(kept),
        host_(setup.plans.size()),
        device_(host_.size()) {
    if (kept != nullptr) blocks_ = std::exchange(kept->blocks, {});
    blocks_.resize(host_.size());
    // In the order in which the policy reserved them.
    for (const bool two_sides : {false, true}) {
      setup.for_each_buffer([&](const buffer_plan& plan, std::size_t index) {
        if (layout.has_host_side(plan) != two_sides) return;
        allocation& block = blocks_[index];
        if (!block.device && two_sides) {
          block = place.allocate(layout.bytes(plan), setup.on.stream());
        } else if (!block.device) {
          block.device = place.allocate_scratch(layout.bytes(plan), setup.on.stream());
        }
        if (two_sides) host_[index] = block.host.get() + layout.guard;
        block.bytes = layout.bytes(plan);
        device_[index] = block.device.get() + layout.guard;
      });
    }
    setup.on.wait();
  }

  placed_buffers(const placed_buffers&) = delete;
  placed_buffers& operator=(const placed_buffers&) = delete;
  /// After an exception, queued work may still be using the memory.
  ~placed_buffers() {
    setup_.on.settle();
    if (kept_ == nullptr) return;
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      if (setup_.plans[index].role == role::scratch) blocks_[index] = {};
    }
    kept_->blocks = std::move(blocks_);
  }

  [[nodiscard]] const pointers& host() const { return host_; }
  /// The buffers as the body sees them.
  [[nodiscard]] const pointers& device() const { return device_; }
  [[nodiscard]] std::size_t guard() const { return layout_.guard; }
  /// Whether the host and the body see the same memory, which may move when either touches it.
  [[nodiscard]] bool is_shared(std::size_t index) const { return host_[index] == device_[index]; }

  /// The host writes the inputs, and touches the other pages with a byte of their poison.
  void fill() const {
    for_each_placed([&](const buffer_plan& plan, std::size_t index) {
      if (layout_.host_writes(plan)) {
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
      if (layout_.has_host_side(plan)) act(plan, index);
    });
  }

  const case_setup& setup_;
  placement& place_;
  buffer_layout layout_;
  kept_data* kept_;
  std::vector<allocation> blocks_;
  pointers host_;
  pointers device_;
};

}  // namespace tare::detail
