#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tare/io/results_file.hpp>
#include <tare/sweep/identity.hpp>
#include <tare/sweep/journal.hpp>
#include <tare/sweep/libraries.hpp>
#include <tare/sweep/queue.hpp>

namespace tare::detail {

/// The finished cases of a sweep: those of earlier runs, and each new one as it comes.
class ledger {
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

  /// Takes over the earlier cases, and strikes them from the queue.
  void open(run_context context, case_queue& queue) {
    run_.context = context;
    if (earlier_) {
      add_libraries(context.sweep.libraries, opened_builds_now(earlier_->context.sweep.libraries));
      if (const auto found = resume_obstacles(earlier_->context, context); !found.empty()) {
        throw input_error("cannot resume: '" + source_ + "' was made with " +
                          text::join(found, "; "));
      }
      run_.context = earlier_->context;
      for (auto& result : earlier_->cases) {
        if (result.index && queue.strike(*result.index)) run_.cases.push_back(std::move(result));
      }
    }
    if (!journal_ || queue.size() == 0) return;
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

  void add(std::size_t index, case_result result) {
    result.index = index;
    run_.cases.push_back(std::move(result));
    if (journal_) journal_->append(run_.cases.back());
  }

  /// Puts a second measurement of a case in place of the first; call `in_order` first. The journal
  /// keeps the first, so a resumed run finds the same cause to measure it again.
  void replace(std::size_t index, case_result result) {
    result.index = index;
    *std::ranges::lower_bound(run_.cases, result.index, {}, &case_result::index) =
        std::move(result);
  }

  [[nodiscard]] std::size_t size() const { return run_.cases.size(); }

  /// Empty if there is no journal, or nothing in it.
  [[nodiscard]] std::string journal_path() const {
    return journal_ && !journal_->empty() ? journal_->path() : "";
  }

  /// In the order of the selection, whichever worker finished first.
  const results& in_order() {
    std::ranges::sort(run_.cases, {}, &case_result::index);
    return run_;
  }

  /// For when the results are safe elsewhere.
  void remove_journal() {
    if (journal_) journal_->remove();
  }

 private:
  std::optional<journal> journal_;
  std::optional<results> earlier_;
  std::string source_;
  results run_;
};

}  // namespace tare::detail
