#pragma once

// From events to a profile. It is plain host code, in memory that does not grow with their number.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/profile/call_index.hpp>
#include <tare/profile/coverage.hpp>
#include <tare/profile/findings.hpp>
#include <tare/profile/launch_book.hpp>
#include <tare/profile/thread_stacks.hpp>
#include <tare/profile/timeline.hpp>

namespace tare::profiling {

struct build_options {
  bool launches = false;
  bool timeline = false;
  /// Pass over work that was queued before the first recorded call.
  bool after_warm_up = false;
};

class builder {
 public:
  builder(nanoseconds start, const build_options& options)
      : after_warm_up_(options.after_warm_up), trace_{options.timeline, start} {
    if (options.launches) book_.emplace(start);
  }
  builder(const builder&) = delete;
  builder& operator=(const builder&) = delete;

  void operator()(const event& next) {
    switch (next.kind) {
      case event_kind::enter_region: stacks_.enter_region(next); break;
      case event_kind::leave_region: stacks_.leave_region(next); break;
      case event_kind::enter_call: stacks_.enter_call(next); break;
      case event_kind::leave_call: end_call(next); break;
      case event_kind::work: add_work(next); break;
      case event_kind::span: add_span(next); break;
      case event_kind::dropped: result_.summary.dropped += next.id; break;
      case event_kind::note: note(std::string(next.name)); break;
      case event_kind::attached: processes_[next.process].attached = used_cuda_ = true; break;
      case event_kind::detached: processes_[next.process].attached = false; break;
      case event_kind::thread_end: stacks_.end_thread(next); break;
    }
  }

  /// Call it once. Whatever is still open ends at `end`.
  profile finish(nanoseconds end) {
    stacks_.finish(end, result_.summary);
    for (auto& [id, process] : processes_) {
      give_up_on_calls(id, process);
      summarise(id, process);
    }
    result_.tree = tree_.flattened();
    for (auto& node : spans_.flattened()) {
      if (node.kind == node_kind::region) result_.spans.push_back(std::move(node));
    }
    result_.findings = find_costs(result_.tree, result_.summary, habits_);
    if (book_) result_.log = std::move(*book_).finish();
    note_limits();
    return std::move(result_);
  }

  /// Its slices point into this builder.
  [[nodiscard]] timeline& trace() { return trace_; }
  [[nodiscard]] bool used_cuda() const { return used_cuda_; }

 private:
  struct early_work {
    std::string name;
    timed_piece piece;
  };
  struct process_state {
    call_index calls;
    std::unordered_multimap<std::uint32_t, early_work> early;  ///< its call has not come yet
    std::map<std::uint32_t, coverage> devices;
    std::uint32_t first_call = std::numeric_limits<std::uint32_t>::max();
    bool attached = false;
    bool just_freed = false;
  };

  void end_call(const event& next) {
    std::optional<finished_call> call = stacks_.leave_call(next);
    if (!call) return;
    process_state& process = processes_[next.process];
    const call_role role = call->node->role;
    if (role == call_role::frees) process.just_freed = true;
    if (role == call_role::allocates && std::exchange(process.just_freed, false)) {
      ++habits_.reallocations;
    }
    process.first_call = std::min(process.first_call, next.id);
    const auto [first, last] = process.early.equal_range(next.id);
    call->matched = first != last;
    for (auto each = first; each != last; ++each) {
      place_work(next.process, each->second.name, each->second.piece, &*call);
    }
    process.early.erase(first, last);
    process.calls.add(*call);
  }

  void add_work(const event& next) {
    constexpr std::size_t most_early = std::size_t{1} << 16U;
    process_state& process = processes_[next.process];
    if (const finished_call* call = process.calls.match(next.id)) {
      place_work(next.process, next.name, *next.piece, call);
      return;
    }
    if (process.early.size() == most_early) give_up_on_calls(next.process, process);
    process.early.emplace(next.id, early_work{std::string(next.name), *next.piece});
  }

  void give_up_on_calls(std::uint32_t id, process_state& process) {
    for (const auto& [correlation, work] : process.early) {
      if (after_warm_up_ && correlation < process.first_call) continue;
      place_work(id, work.name, work.piece, nullptr);
    }
    process.early.clear();
  }

  void place_work(std::uint32_t process, std::string_view name, const timed_piece& work,
                  const finished_call* call) {
    const nanoseconds duration = work.end - work.start;
    tree_node& parent = call != nullptr
                            ? *call->node
                            : tree_.child(tree_.root(), node_kind::call, "(call not recorded)");
    tree_node& node = tree_.child(parent, work.kind, name);
    node.times.add(duration);
    processes_[process].devices[work.device].add(work.start, work.end);
    result_.summary.launches += work.kind == node_kind::kernel ? 1 : 0;
    result_.summary.copies += work.kind == node_kind::copy ? 1 : 0;
    result_.summary.memsets += work.kind == node_kind::memset ? 1 : 0;
    if (work.pageable_bytes > 0) {
      ++habits_.pageable_copies;
      habits_.pageable_bytes += work.pageable_bytes;
      habits_.pageable_time += seconds(duration);
    }
    if (book_ && work.kind == node_kind::kernel) book_->add(name, work, call);
    trace_.add({&node, work.start, duration, process, work.stream,
                call != nullptr ? call->correlation : 0, static_cast<std::uint16_t>(work.device),
                slice::track::stream});
  }

  void add_span(const event& next) {
    const nanoseconds duration = next.piece->end - next.piece->start;
    tree_node& node = spans_.child(spans_.root(), node_kind::region, next.name);
    node.times.add(duration);
    trace_.add({&node, next.piece->start, duration, next.process, 0, 0, 0, slice::track::span});
  }

  void summarise(std::uint32_t id, process_state& process) {
    for (auto& [device, use] : process.devices) {
      const nanoseconds busy = use.covered();
      result_.summary.devices.push_back(
          {id, device, seconds(busy), seconds(use.extent() - busy), seconds(use.total() - busy)});
    }
    if (process.attached) {
      note("Process " + std::to_string(id) +
           " did not exit normally before the profile ended, so its last device work may be "
           "missing.");
    }
  }

  void note_limits() {
    if (tree_.overflowed() || spans_.overflowed()) {
      note("Past " + std::to_string(call_tree::max_nodes) +
           " nodes, new names were merged as '(other names)'.");
    }
    if (stacks_.went_too_deep()) {
      note("Ranges more than " + std::to_string(thread_stacks::max_depth) +
           " deep count as time of the range around them.");
    }
    if (trace_.left_out > 0) {
      note("The trace holds " + std::to_string(timeline::max_slices) + " slices and leaves out " +
           std::to_string(trace_.left_out) + " later ones.");
    }
  }

  void note(const std::string& sentence) {
    auto& notes = result_.notes;
    if (std::ranges::find(notes, sentence) == notes.end()) notes.push_back(sentence);
  }

  bool after_warm_up_;
  call_tree tree_{"Total"};
  call_tree spans_{""};
  timeline trace_;
  thread_stacks stacks_{tree_, trace_};
  std::map<std::uint32_t, process_state> processes_;
  std::optional<launch_book> book_;
  habits habits_;
  bool used_cuda_ = false;
  profile result_;
};

}  // namespace tare::profiling
