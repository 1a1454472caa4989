#pragma once

// Tells a case that has vanished from one that a run did not ask for.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tare/cli/past_selection.hpp>

namespace tare::cli {

/// Says which cases of an old run a new run should have too. Where the files leave that open, a
/// case is not expected.
class expected_cases {
 public:
  expected_cases(const results& before, const results& after)
      : earlier_(selections_of(before.context)), later_(selections_of(after.context)) {
    const sweep_identity& old = before.context.sweep;
    const sweep_identity& now = after.context.sweep;
    same_cases_ = !now.selection.empty() && now.selection == old.selection;
    if (before.context.nvbench || after.context.nvbench) {
      earlier_.clear();  // the commands are not tare's
      const auto words = nvbench_selection(before.context);
      same_cases_ = same_cases_ || (words && words == nvbench_selection(after.context));
    }
    for (const auto& result : before.cases) ran_.try_emplace(result.workload);
    for (const auto& result : after.cases) ran_[result.workload].insert(result.memory);
    // A file that joins selections and does not list them has cases that its command did not give.
    if (joins_unlisted(before.context) && !joins_unlisted(after.context)) earlier_.clear();
    // A new or a lost case moves others between shards, so there only the counts show a loss.
    const auto asked = [&](const case_result& result) { return asked_again(result); };
    complete_shard_ = now.shard.count > 1 && after.cases.size() >= now.shard_cases &&
                      !(now.cases < old.cases && std::ranges::all_of(before.cases, asked));
  }

  /// `result` is a case of the old run.
  bool operator()(const case_result& result) const {
    return !complete_shard_ && asked_again(result);
  }

 private:
  static std::vector<past_selection> selections_of(const run_context& context) {
    std::vector<past_selection> found;
    for (const auto& origin : origins_of(context)) {
      if (auto selection = past_selection::of(origin)) found.push_back(std::move(*selection));
    }
    return found;
  }

  /// The words that chose the cases of an NVBench suite: `-b`, `-a` and `-d`, with their values.
  /// Nothing for a run of another kind, or of several selections.
  static std::optional<std::vector<std::string>> nvbench_selection(const run_context& context) {
    if (!context.nvbench || context.command.empty() || !context.joined.empty()) return std::nullopt;
    std::vector<std::string> words;
    bool is_value = false;
    for (const std::string& word : context.command) {
      bool chooses = std::exchange(is_value, false);
      for (const char* option :
           {"-a", "-b", "-d", "--axis", "--benchmark", "--device", "--devices"}) {
        chooses = chooses || word.starts_with(option);
        is_value = is_value || word == option;
      }
      if (chooses) words.push_back(word);
    }
    return words;
  }

  static bool joins_unlisted(const run_context& context) {
    return context.sweep.selection.empty() && !context.sweep.program.empty() &&
           context.joined.empty();
  }

  /// Of several old selections, any that admits the case may be the one that gave it.
  [[nodiscard]] bool asked_again(const case_result& result) const {
    if (same_cases_) return true;
    bool admitted = false;
    for (const auto& old : earlier_) {
      if (!old.admits(result)) continue;
      admitted = true;
      const auto asks = [&](const past_selection& now) {
        return now.asks_again(old, result, ran_.at(result.workload));
      };
      if (std::ranges::none_of(later_, asks)) return false;
    }
    return admitted;
  }

  std::vector<past_selection> earlier_;
  std::vector<past_selection> later_;
  std::map<std::string, std::set<std::string>> ran_;  ///< each workload's policies in the new run
  bool same_cases_ = false;      ///< both runs set out to measure the same cases
  bool complete_shard_ = false;  ///< the new run is a shard, and shows no loss
};

}  // namespace tare::cli
