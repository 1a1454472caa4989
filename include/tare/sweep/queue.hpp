#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/registry/plan.hpp>
#include <tare/result/results.hpp>
#include <tare/sweep/shard.hpp>

namespace tare::detail {

/// The cases of a shard that are still to run, handed out a comparison at a time.
class case_queue {
 public:
  case_queue(const plan& cases, const shard_choice& shard) : cases_(cases), waiting_(cases.size()) {
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (holds(shard, cases.comparison(index))) put_back(index);
    }
  }

  [[nodiscard]] const plan& cases() const { return cases_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Returns whether the case was waiting.
  bool strike(std::size_t index) {
    if (index >= waiting_.size() || !waiting_[index]) return false;
    waiting_[index] = false;
    --size_;
    return true;
  }

  void put_back(std::size_t index) {
    waiting_[index] = true;
    ++size_;
    if (index < next_) next_ = index;
  }

  /// What is left of the next comparison that is not for another GPU; nothing at the end.
  std::deque<std::size_t> take(std::optional<int> device = std::nullopt) {
    while (next_ < waiting_.size() && !waiting_[next_]) ++next_;
    std::deque<std::size_t> taken;
    for (std::size_t at = next_; at < waiting_.size(); ++at) {
      if (!taken.empty() && cases_.comparison(at) != cases_.comparison(taken.front())) break;
      const std::optional<int> only = cases_.source(at).device;
      if ((!only || only == device) && strike(at)) taken.push_back(at);
    }
    return taken;
  }

 private:
  const plan& cases_;
  std::vector<bool> waiting_;
  std::size_t size_ = 0;
  std::size_t next_ = 0;
};

/// What the runner of a queue tells its caller. An exception from any of them ends the run.
struct sweep_events {
  std::function<void(std::size_t)> started;
  /// The libraries that the process which runs cases has newly loaded, told before their results.
  std::function<void(const std::vector<library_build>&)> loaded;
  std::function<void(std::size_t, case_result)> finished;
  std::function<void(const std::string&)> trouble;  ///< a worker was lost, or this process ends
};

}  // namespace tare::detail
