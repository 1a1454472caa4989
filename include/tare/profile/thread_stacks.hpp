#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <tare/profile/call_index.hpp>
#include <tare/profile/coverage.hpp>
#include <tare/profile/timeline.hpp>

namespace tare::profiling {

/// The host side of a profile: each thread's open ranges and calls, added to one tree as they end.
class thread_stacks {
 public:
  /// Ranges nested deeper count as time of the one around them.
  static constexpr std::size_t max_depth = 200;

  thread_stacks(call_tree& tree, timeline& trace) : tree_(tree), trace_(trace) {}

  void enter_region(const event& next) {
    thread& own = thread_of(next);
    if (own.stack.size() < max_depth) {
      push(own, node_kind::region, next.name, next.id);
    } else {
      ++own.too_deep;
      went_too_deep_ = true;
    }
  }

  void leave_region(const event& next) {
    thread& own = thread_of(next);
    if (own.too_deep > 0) {
      --own.too_deep;
    } else if (!own.stack.empty() && own.stack.back().family == next.id) {
      pop(own);  // nearly always, and quicker than a search
    } else if (!close(own, next.id, 0)) {
      ++unbalanced_;
    }
  }

  void enter_call(const event& next) {
    thread& own = thread_of(next);
    close(own, calls, 0);  // calls do not nest, so an open one has lost its end
    push(own, node_kind::call, next.name, calls);
  }

  std::optional<finished_call> leave_call(const event& next) {
    return close(thread_of(next), calls, next.id);
  }

  void end_thread(const event& next) {
    const auto found = threads_.find(key_of(next));
    if (found == threads_.end()) return;
    close_all(found->second, next.time);
    threads_.erase(found);
    current_ = nullptr;
  }

  /// Ends whatever is open, times the root, and fills in the host's part of the summary.
  void finish(nanoseconds end, profile_summary& summary) {
    for (auto& [key, own] : threads_) close_all(own, end);
    const nanoseconds wall = std::max(end, outermost_.last()) - trace_.origin;
    // Time that threads spent side by side counts for each, so that the column adds up.
    tree_.root().times.add(wall + outermost_.total() - outermost_.covered());
    summary.wall = seconds(wall);
    summary.processes = processes_.size();
    summary.threads = threads_seen_;
    summary.unbalanced = unbalanced_;
  }

  [[nodiscard]] bool went_too_deep() const { return went_too_deep_; }

 private:
  static constexpr std::uint64_t calls = std::uint64_t{1} << 32U;  ///< a family that no region has

  struct frame {
    // Built in place: copying a struct that was just written field by field stalls the processor.
    frame(tree_node* of, nanoseconds at, std::uint64_t among)
        : node(of), start(at), family(among) {}

    tree_node* node;
    nanoseconds start;
    std::uint64_t family;
  };
  struct thread {
    std::uint32_t process = 0;
    std::uint32_t id = 0;
    nanoseconds reached = 0;  ///< its time never runs backwards
    std::vector<frame> stack{};
    std::size_t too_deep = 0;
  };

  static std::uint64_t key_of(const event& next) {
    return std::uint64_t{next.process} << 32U | next.thread;
  }

  [[gnu::noinline]] void switch_to(const event& next) {
    const auto [place, fresh] =
        threads_.try_emplace(key_of(next), thread{next.process, next.thread, trace_.origin});
    threads_seen_ += fresh ? 1 : 0;
    processes_.insert(next.process);
    current_ = &place->second;
  }

  thread& thread_of(const event& next) {
    if (current_ == nullptr || current_->id != next.thread || current_->process != next.process) {
      switch_to(next);
    }
    current_->reached = std::max(current_->reached, next.time);
    return *current_;
  }

  void push(thread& own, node_kind kind, std::string_view name, std::uint64_t family) {
    tree_node& parent = own.stack.empty() ? tree_.root() : *own.stack.back().node;
    own.stack.emplace_back(&tree_.child(parent, kind, name), own.reached, family);
  }

  void pop(thread& own, std::uint32_t correlation = 0) {
    const frame& top = own.stack.back();
    const nanoseconds duration = own.reached - top.start;
    top.node->times.add(duration);
    if (own.stack.size() == 1) outermost_.add(top.start, own.reached);
    if (trace_.wanted) {
      trace_.add({top.node, top.start, duration, own.process, own.id,
                  top.node->role == call_role::queues_work ? correlation : 0});
    }
    own.stack.pop_back();
  }

  /// Ends the last open frame of a family. Those of other families that began within it are cut
  /// there, and go on under its parent.
  std::optional<finished_call> close(thread& own, std::uint64_t family, std::uint32_t correlation) {
    std::size_t depth = own.stack.size();
    while (depth > 0 && own.stack[depth - 1].family != family) --depth;
    if (depth == 0) return std::nullopt;
    for (; own.stack.size() > depth; pop(own)) cut_.push_back(own.stack.back());
    const frame& top = own.stack.back();
    const finished_call ended{top.node, top.start, own.reached - top.start, correlation};
    pop(own, correlation);
    for (; !cut_.empty(); cut_.pop_back()) {
      push(own, cut_.back().node->kind, cut_.back().node->name, cut_.back().family);
    }
    return ended;
  }

  void close_all(thread& own, nanoseconds end) {
    own.reached = std::max(own.reached, end);
    unbalanced_ += own.too_deep;
    for (; !own.stack.empty(); pop(own)) unbalanced_ += own.stack.back().family != calls ? 1 : 0;
  }

  call_tree& tree_;
  timeline& trace_;
  std::unordered_map<std::uint64_t, thread> threads_;
  thread* current_ = nullptr;
  std::vector<frame> cut_;
  coverage outermost_;
  std::unordered_set<std::uint32_t> processes_;
  std::size_t threads_seen_ = 0;
  std::size_t unbalanced_ = 0;
  bool went_too_deep_ = false;
};

}  // namespace tare::profiling
