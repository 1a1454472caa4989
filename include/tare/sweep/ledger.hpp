#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/io/results_file.hpp>
#include <tare/sweep/case_source.hpp>
#include <tare/sweep/identity.hpp>
#include <tare/sweep/journal.hpp>
#include <tare/sweep/libraries.hpp>

namespace tare::detail {

/// The finished cases of a sweep: those of earlier runs, and each new one as it comes.
class ledger final : public result_store {
 public:
  /// The journal goes beside `output`; without one there is none. When resuming, a `results_file`
  /// stands in for the journal that was removed when it was written.
  ledger(const std::string& output, const std::string& results_file, bool resume) {
    if (output.empty()) {
      if (resume) throw input_error("--resume needs the file to go on with: give --json FILE");
      return;
    }
    source_ = journal_.emplace(output).path();
    earlier_ = read_journal(source_);
    if (earlier_ && earlier_->cases.empty()) {
      earlier_.reset();
    } else if (earlier_ && !resume) {
      throw input_error("'" + source_ + "' holds " + std::to_string(earlier_->cases.size()) +
                        " cases of an unfinished run: add --resume to go on with it, or remove it");
    } else if (!earlier_ && resume && std::filesystem::is_regular_file(results_file) &&
               !io::is_stream(results_file)) {
      source_ = results_file;
      earlier_ = io::read_results(results_file);
    }
  }

  /// Takes over the earlier results of the cases in `wanted`, whose numbers ascend.
  void open(run_context context, const std::vector<std::size_t>& wanted) {
    run_.context = context;
    if (earlier_) {
      add_libraries(context.sweep.libraries, opened_builds_now(earlier_->context.sweep.libraries));
      if (const auto found = resume_obstacles(earlier_->context, context); !found.empty()) {
        throw input_error("cannot resume: '" + source_ + "' was made with " +
                          text::join(found, "; "));
      }
      run_.context = earlier_->context;
      for (auto& result : earlier_->cases) {
        if (result.index && std::ranges::binary_search(wanted, *result.index))
          hold(std::move(result));
      }
    }
    opened_with_ = std::move(context);
  }

  /// Readies the journal, once it is known that there is something left to measure.
  void start() {
    if (!journal_) return;
    const run_context& context = opened_with_;
    add_devices(run_.context, context.devices);
    add_libraries(run_.context.sweep.libraries, context.sweep.libraries);
    if (earlier_ && source_ == journal_->path()) {
      journal_->resume(context);
    } else {
      journal_->start(run_);
    }
    earlier_.reset();
  }

  /// Records what the cases from now on run with. Throws if earlier ones ran with another build.
  void note(const std::vector<library_build>& libraries) {
    if (const auto found = rebuilt_libraries(run_.context.sweep.libraries, libraries);
        !found.empty()) {
      fail("a new worker has " + text::join(found, "; "));
    }
    if (add_libraries(run_.context.sweep.libraries, libraries) && journal_)
      journal_->resume(run_.context);
  }

  void keep(std::size_t index, case_result result) override {
    result.index = index;
    const case_result& held = hold(std::move(result));
    if (journal_) journal_->append(held);
  }

  [[nodiscard]] const case_result* find(std::size_t index) const override {
    const auto place = places_.find(index);
    return place != places_.end() ? &run_.cases[place->second] : nullptr;
  }

  [[nodiscard]] std::size_t size() const { return run_.cases.size(); }

  /// Empty if there is no journal, or nothing in it.
  [[nodiscard]] std::string journal_path() const {
    return journal_ && !journal_->empty() ? journal_->path() : "";
  }

  /// In the order of the selection, whichever worker finished first.
  const results& in_order() {
    std::ranges::sort(run_.cases, {}, &case_result::index);
    for (std::size_t at = 0; at < run_.cases.size(); ++at) places_[*run_.cases[at].index] = at;
    return run_;
  }

  /// For when the results are safe elsewhere.
  void remove_journal() {
    if (journal_) journal_->remove();
  }

 private:
  const case_result& hold(case_result result) {
    const auto [place, added] = places_.try_emplace(*result.index, run_.cases.size());
    if (added) run_.cases.emplace_back();
    return run_.cases[place->second] = std::move(result);
  }

  std::optional<journal> journal_;
  std::optional<results> earlier_;
  std::string source_;
  results run_;
  run_context opened_with_;
  std::unordered_map<std::size_t, std::size_t> places_;  ///< in `run_`, by a case's index
};

}  // namespace tare::detail
