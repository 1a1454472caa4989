#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/sweep/problem_search.hpp>
#include <tare/sweep/shard.hpp>

namespace tare::detail {

/// Searches each problem for its fastest variant. A problem is a workload, a policy and a value for
/// each axis that is not for tuning. It stays on one GPU, since two never time quite alike.
class search_source final : public case_source {
 public:
  using problem = std::vector<std::size_t>;

  /// The variants of each problem of a shard.
  static std::vector<problem> problems_of(const plan& cases, const shard_choice& shard) {
    std::vector<problem> problems;
    std::unordered_map<std::string, std::size_t> numbers;
    std::unordered_map<std::size_t, std::size_t> places;
    for (std::size_t index = 0; index < cases.size(); ++index) {
      const case_result named = cases.named(index);
      if (cases.memory(index).on_host) {
        throw input_error("tune times kernels, and the policy " + named.memory + " runs none");
      }
      const std::size_t number =
          numbers.try_emplace(search_name(named), numbers.size()).first->second;
      if (!holds(shard, number)) continue;
      const auto [place, added] = places.try_emplace(number, problems.size());
      if (added) problems.emplace_back();
      problems[place->second].push_back(index);
    }
    return problems;
  }

  /// Problems that `store` holds as decided are not searched again.
  search_source(const plan& cases, std::vector<problem> problems, search_request asked,
                result_store& store)
      : cases_(cases), asked_(std::move(asked)), store_(store) {
    const auto is_placed = [&](std::size_t index) {
      const case_result* earlier = store.find(index);
      return earlier != nullptr && earlier->standing;
    };
    for (problem& each : problems) {
      if (!std::ranges::all_of(each, is_placed)) waiting_.push_back(std::move(each));
    }
  }

  [[nodiscard]] const plan& cases() const override { return cases_; }
  [[nodiscard]] bool done() const override { return waiting_.empty() && running_.empty(); }

  std::deque<case_order> take(const runner_id& runner) override {
    while (!running_.contains(runner.number) && !waiting_.empty()) {
      auto search = std::make_unique<problem_search>(cases_, waiting_.front(), asked_, store_);
      if (search->order()) running_[runner.number] = {waiting_.front(), std::move(search)};
      waiting_.pop_front();
    }
    const auto own = running_.find(runner.number);
    if (own == running_.end()) return {};
    return {*own->second.search->order()};
  }

  void tell(const runner_id& runner, const case_order& /*order*/, case_result result) override {
    problem_search& search = *running_.at(runner.number).search;
    search.tell(std::move(result));
    if (!search.order()) running_.erase(runner.number);
  }

  /// Another runner goes on from the first looks.
  void give_back(const runner_id& runner, const std::deque<case_order>& /*orders*/) override {
    if (auto own = running_.extract(runner.number))
      waiting_.push_front(std::move(own.mapped().variants));
  }

 private:
  struct started {
    problem variants;
    std::unique_ptr<problem_search> search;
  };

  const plan& cases_;
  search_request asked_;
  result_store& store_;
  std::deque<problem> waiting_;
  std::map<std::size_t, started> running_;  ///< by runner
};

}  // namespace tare::detail
