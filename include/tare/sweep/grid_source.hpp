#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/sweep/case_source.hpp>
#include <tare/sweep/shard.hpp>
#include <tare/sweep/shared_timer.hpp>

namespace tare::detail {

/// Each case of a shard once, a comparison at a time. Then those again that did not get the timer
/// of their rivals.
class grid_source final : public case_source {
 public:
  /// The cases of a shard.
  static std::vector<std::size_t> indices_of(const plan& cases, const shard_choice& shard) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (holds(shard, cases.comparison(index))) indices.push_back(index);
    }
    return indices;
  }

  /// Cases that `store` holds already are not measured again.
  grid_source(const plan& cases, std::vector<std::size_t> indices, std::string timer,
              result_store& store)
      : cases_(cases), indices_(std::move(indices)), timer_(std::move(timer)), store_(store) {
    for (const std::size_t index : indices_) {
      if (store.find(index) == nullptr) wait(index);
    }
    if (owed_ == 0) share_timers();
  }

  [[nodiscard]] const plan& cases() const override { return cases_; }
  [[nodiscard]] bool done() const override { return owed_ == 0; }

  /// What is left of the next comparison that is not for another GPU.
  std::deque<case_order> take(const runner_id& runner) override {
    while (next_ < waiting_.size() && !waiting_[next_]) ++next_;
    std::deque<case_order> taken;
    for (std::size_t at = next_; at < waiting_.size(); ++at) {
      if (!taken.empty() && cases_.comparison(at) != cases_.comparison(taken.front().index)) break;
      const std::optional<int> only = cases_.source(at).device;
      if (!waiting_[at] || (only && only != runner.device)) continue;
      waiting_[at] = false;
      taken.push_back({at, again_.contains(at) ? again_.at(at) : timer_});
    }
    return taken;
  }

  void tell(const runner_id& /*runner*/, const case_order& order, case_result result) override {
    store_.keep(order.index, std::move(result));
    if (--owed_ == 0 && again_.empty()) share_timers();
  }

  void give_back(const runner_id& /*runner*/, const std::deque<case_order>& orders) override {
    owed_ -= orders.size();
    for (const case_order& each : orders) wait(each.index);
  }

 private:
  void wait(std::size_t index) {
    waiting_[index] = true;
    ++owed_;
    if (index < next_) next_ = index;
  }

  void share_timers() {
    report::case_list all;
    for (const std::size_t index : indices_) all.push_back(store_.find(index));
    for (const auto& rivals : report::group_by(timed_on_gpu(all), problem_name)) {
      const std::string shared = timer_to_share(rivals.cases);
      for (const case_result* each : rivals.cases) {
        if (each->timer == shared) continue;
        again_[*each->index] = shared;
        wait(*each->index);
      }
    }
  }

  const plan& cases_;
  std::vector<std::size_t> indices_;
  std::string timer_;
  result_store& store_;
  std::vector<bool> waiting_ = std::vector<bool>(cases_.size());
  std::map<std::size_t, std::string> again_;  ///< the timer of each case that is measured again
  std::size_t owed_ = 0;                      ///< results, of cases that wait or run
  std::size_t next_ = 0;
};

}  // namespace tare::detail
