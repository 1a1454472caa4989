#pragma once

// The report of a run: what its study says, and then whatever the study left out.

#include <algorithm>
#include <cstddef>
#include <exception>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tare/report/case_tables.hpp>
#include <tare/report/document.hpp>
#include <tare/report/kernel_tables.hpp>
#include <tare/report/opening.hpp>
#include <tare/report/options.hpp>
#include <tare/report/profile_text.hpp>
#include <tare/report/search_report.hpp>

namespace tare::report {

namespace detail {

/// A report that goes wrong must not cost the figures of the run.
inline document study_document(const results& run, study_report study) {
  if (study == nullptr) return {};
  try {
    document own = study(run);
    for (block& each : own.blocks) {
      auto* grid = std::get_if<table>(&each.content);
      if (grid == nullptr) continue;
      std::size_t columns = 0;
      for (const auto& row : grid->rows) columns = std::max(columns, row.size());
      for (auto& row : grid->rows) row.resize(columns);
    }
    return own;
  } catch (const std::exception& why) {
    document failed;
    failed.add(paragraph{"The study's report failed: " + std::string(why.what()),
                         paragraph_role::warning});
    return failed;
  }
}

/// What someone who reads only a conclusion must know as well.
inline std::string reservations(const results& run) {
  const auto count = [&](bool (*holds)(const case_result&), const char* one, const char* many) {
    const std::size_t found = cases_where(all_cases(run), holds).size();
    return found > 0 ? " " + text::counted(found, one, many) + "." : "";
  };
  const auto failed = [](const case_result& r) { return r.status == status::failed; };
  const auto unverified = [](const case_result& r) {
    return r.status == status::ok && !r.verified && !ran_on_host(r);
  };
  return count(failed, "case failed, and is left out", "cases failed, and are left out") +
         count(unverified, "case is not verified", "cases are not verified") +
         (timed_only_the_cpu(run) ? " These are times of the CPU, not of a GPU." : "");
}

/// The cases that have a cell in one of the tables or charts that every format shows.
inline std::unordered_set<const case_result*> cases_shown(const document& content) {
  std::unordered_set<const case_result*> found(content.summarised.begin(),
                                               content.summarised.end());
  for (const block& each : content.blocks) {
    if (each.when != shown::always) continue;
    if (const auto* grid = std::get_if<table>(&each.content)) {
      for (const case_list& row : grid->cases) found.insert(row.begin(), row.end());
    } else if (const auto* drawn = std::get_if<chart>(&each.content)) {
      for (const chart_series& series : drawn->series) {
        for (const chart_point& point : series.points) {
          if (point.y) found.insert(point.source);
        }
      }
    }
  }
  return found;
}

inline std::string baseline_note(const results& run, const options& asked) {
  if (asked.baseline.empty()) return "";
  const case_list ok = ok_cases(all_cases(run));
  const baselines chosen(ok, asked.baseline);
  std::size_t alone = 0;
  bool other_work = false;
  bool other_timer = false;
  for (const case_result* result : ok) {
    const case_result* base = chosen.of(*result);
    alone += base == nullptr ? 1 : 0;
    if (base == nullptr) continue;
    const work& ours = result->work;
    other_work = other_work || ours.bytes != base->work.bytes || ours.flops != base->work.flops ||
                 ours.items != base->work.items;
    other_timer = other_timer || result->timer != base->timer;
  }
  std::string note = "Speed-ups are over " + chosen.name() + ", with 95% intervals.";
  if (other_work) note += " They compare times, and the work differs.";
  if (other_timer) note += " Some are between different timers; -t gives all cases one.";
  if (alone > 0) {
    note += " " + text::counted(alone, "case has", "cases have") +
            " none, since no such case with the same other axes is ok.";
  }
  return note;
}

inline void add_cases(document& whole, const results& run, const options& asked) {
  const auto in_study = cases_shown(whole);
  // The case of `tare profile` has no policy, and nothing to show but its tree unless it failed.
  const case_list cases = cases_where(all_cases(run), [](const case_result& result) {
    return !result.profile || result.kernel || !result.memory.empty() ||
           result.status != status::ok;
  });
  // A case that is not ok has only a remark, which goes where the rest of its workload is.
  std::unordered_set<std::string> studied;
  for (const case_result* result : cases) {
    if (in_study.contains(result)) studied.insert(result->workload);
  }
  const auto is_studied = [&](const case_result& r) {
    return r.status == status::ok ? in_study.contains(&r) : studied.contains(r.workload);
  };
  const case_list shown_cases = cases_where(cases, is_studied);
  const case_list others = cases_where(cases, [&](const case_result& r) { return !is_studied(r); });

  const std::vector<figure> speed_ups = speed_ups_of(run, asked);
  for (table& each :
       extra_tables(shown_cases, whole.answers_options ? std::vector<figure>() : speed_ups)) {
    whole.add(std::move(each));
  }
  // A ranking counts the variants that were set aside.
  const case_list remarked = cases_where(
      shown_cases, [](const case_result& r) { return !r.standing || r.status != status::skipped; });
  table said{.title = "Remarks", .notes = remarks(remarked, false)};
  for (auto& note : break_even_notes_of(ok_cases(shown_cases)))
    said.notes.push_back(std::move(note));
  whole.add(std::move(said));
  for (table& each : case_tables(others, speed_ups, asked.verbose)) whole.add(std::move(each));
  whole.add(explanation_table(cases));
  if (!asked.verbose || whole.answers_options) return;
  for (table& each : case_tables(shown_cases, speed_ups, true)) {
    whole.add(std::move(each), shown::in_detail);
  }
  for (table& each : kernel_tables(cases)) whole.add(std::move(each), shown::in_detail);
}

}  // namespace detail

/// All but the call trees and the tally, which each format places in its own way.
inline document overview(const results& run, const options& asked) {
  document own =
      is_search(run) ? search_report(run, asked) : detail::study_document(run, asked.study);
  document whole{.leads = std::move(own.leads),
                 .summarised = std::move(own.summarised),
                 .answers_options = own.answers_options};
  add_opening(whole, run);
  if (!whole.answers_options)
    whole.add(paragraph{detail::baseline_note(run, asked), paragraph_role::note});
  std::string reservations = detail::reservations(run);
  for (block& each : own.blocks) {
    auto* words = std::get_if<paragraph>(&each.content);
    if (words != nullptr && words->role == paragraph_role::conclusion) {
      words->text += std::exchange(reservations, "");
    }
    whole.blocks.push_back(std::move(each));
  }
  detail::add_cases(whole, run, asked);
  return whole;
}

inline document run_report(const results& run, const options& asked = {}) {
  document whole = overview(run, asked);
  for (const auto& result : run.cases) {
    if (result.profile) whole.add(listing{case_name(result), profile_text(*result.profile)});
  }
  whole.add(paragraph{tally(run)});
  return whole;
}

}  // namespace tare::report
