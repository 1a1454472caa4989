#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/profile/call_index.hpp>
#include <tare/result/profile.hpp>
#include <tare/support/kernel_name.hpp>

namespace tare::profiling {

/// Gathers a launch log.
class launch_book {
 public:
  /// Later launches count in their kernel's total only.
  static constexpr std::size_t max_launches = 100'000;

  explicit launch_book(nanoseconds origin) : origin_(origin) {}

  /// `call` is null if the call that launched it is not known.
  void add(std::string_view symbol, const timed_piece& work, const finished_call* call) {
    auto found = index_.find(symbol);
    if (found == index_.end()) {
      kernels_.push_back({std::string(symbol), kernels_.size()});
      found = index_.emplace(kernels_.back().symbol, &kernels_.back()).first;
    }
    kernel& launched = *found->second;
    launched.times.add(work.end - work.start);
    if (call != nullptr && call->start < launched.first_call) {
      launched.first_call = call->start;
      launched.first_launch = seconds(call->duration);
    }
    if (launches_.size() == max_launches) return;
    launches_.push_back({launched.number, seconds(work.start - origin_),
                         seconds(work.end - work.start), work.grid, work.block, work.registers,
                         work.shared_bytes, work.stream});
  }

  launch_log finish() && {
    std::vector<const kernel*> order;
    nanoseconds all = 0;
    for (const kernel& each : kernels_) {
      order.push_back(&each);
      all += each.times.total;
    }
    std::sort(order.begin(), order.end(), [](const kernel* a, const kernel* b) {
      return a->times.total != b->times.total ? a->times.total > b->times.total
                                              : a->symbol < b->symbol;
    });
    launch_log log{.launches = std::move(launches_)};
    std::vector<std::size_t> place(order.size());
    for (const kernel* each : order) {
      place[each->number] = log.kernels.size();
      const std::string name = demangle(each->symbol.c_str());
      const double total = seconds(each->times.total);
      log.kernels.push_back({text::short_kernel_name(name), name, each->times.count, total,
                             all > 0 ? total / seconds(all) : 0, each->first_launch});
    }
    for (auto& launch : log.launches) launch.kernel = place[launch.kernel];
    std::sort(log.launches.begin(), log.launches.end(),
              [](const kernel_launch& a, const kernel_launch& b) { return a.start < b.start; });
    return log;
  }

 private:
  struct kernel {
    std::string symbol;
    std::size_t number = 0;
    tally times{};
    nanoseconds first_call = std::numeric_limits<nanoseconds>::max();
    std::optional<double> first_launch{};
  };

  nanoseconds origin_;
  std::deque<kernel> kernels_;
  std::unordered_map<std::string_view, kernel*> index_;
  std::vector<kernel_launch> launches_;
};

}  // namespace tare::profiling
