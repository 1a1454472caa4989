#pragma once

// Hardware counters, from runs of a case that are not its timed samples.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tare/cupti/activity.hpp>
#include <tare/cupti/counted_launch.hpp>
#include <tare/cupti/counter_names.hpp>
#include <tare/cupti/range_profiler.hpp>
#include <tare/result/settings.hpp>
#include <tare/sampling/resident_case.hpp>
#include <tare/support/demangle.hpp>

namespace tare::detail {

#if TARE_HAS_COUNTERS

/// Each launch that is counted by itself costs a millisecond a pass, and up to a megabyte.
inline constexpr std::size_t most_counted_launches = 1024;

/// What one run of a body queues.
struct traced_body {
  std::map<std::int64_t, cupti::counted_launch> kernels;  ///< in the order of launch
  bool copies = false;                                    ///< or memsets
  bool graphs = false;
};

inline traced_body trace_body(const cupti::replayable& body) {
  traced_body seen;
  const auto note = [&](const CUpti_Activity& activity) {
    if (activity.kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      seen.copies = true;
      return;
    }
    const auto& record = reinterpret_cast<const cupti::kernel_record&>(activity);
    seen.graphs = seen.graphs || record.graphId != 0;
    seen.kernels[record.gridId] = {demangle(record.name),
                                   static_cast<double>(record.end - record.start)};
  };
  body.prepare();
  const cupti::activity_feed feed(cupti::device_work_kinds(), note);
  body.run();
  feed.flush();
  return seen;
}

inline std::string why_not_all_counted(const traced_body& traced, std::size_t counted) {
  if (counted > 0) {
    return "The counters of each kernel cover a run's first " + std::to_string(counted) +
           " launches.";
  }
  return std::string("Counters are for a whole run only, where ") +
         (traced.graphs ? "it launches a CUDA graph." : "its launches change from run to run.");
}

/// How many of a run's first launches to count, so that they stand for one of its kernels: 64, or
/// more to reach that kernel's longest.
inline std::size_t launches_to_sample(const traced_body& traced, const kernel_facts& kernel) {
  constexpr std::size_t least = 64;
  std::size_t seen = 0;
  std::size_t needed = least;
  double longest = 0;
  for (const auto& [id, launch] : traced.kernels) {
    if (++seen > most_counted_launches) break;
    // Among launches of much the same length, the first will do.
    if (launch.kernel != kernel.name || launch.duration <= 2 * longest) continue;
    longest = launch.duration;
    needed = std::max(needed, seen);
  }
  return needed;
}

/// Counts one case after another. A context has one set of counters, so those who need it share
/// this, and when the last lets go they are free for another tool.
class counter_source {
 public:
  static std::shared_ptr<counter_source> open() {
    static std::weak_ptr<counter_source> current;
    auto shared = current.lock();
    if (!shared) current = shared = std::make_shared<counter_source>();
    return shared;
  }

  /// Fills in the result's counters, which are already listed there.
  void count(const cupti::counter_list& asked, const resident_case& subject, case_result& result) {
    const std::string chip = cupti::chip_of(subject.device->info().index);
    const cupti::counter_catalog catalog(chip);
    std::vector<std::string> names = asked.names;
    std::erase_if(names, [&](const std::string& name) { return !catalog.has(name); });
    if (names.size() < asked.names.size()) add_reason(result, cupti::absence(catalog, asked.names));
    if (names.empty()) return;
    const cupti::replayable body = replay_of(subject);
    const traced_body traced = trace_body(body);

    const auto launches = count_launches(chip, names, body, traced, most_counted_launches);
    const bool all_counted = launches.size() == traced.kernels.size();
    if (!all_counted) {
      add_reason(result, sees_launches_ ? why_not_all_counted(traced, launches.size())
                                        : "Counters are for a whole run only: this CUPTI counts no "
                                          "single launch with this driver.");
    }
    const bool only_kernels = all_counted && !traced.copies && !launches.empty();
    const std::vector<double> whole = only_kernels && launches.size() == 1
                                          ? launches.front().values
                                          : collect(chip, names, 0, body).front();
    for (std::size_t at = 0; at < names.size(); ++at) {
      const auto timed = only_kernels ? over_kernel_time(launches, names[at], at) : std::nullopt;
      if (const double value = timed.value_or(whole[at]); std::isfinite(value)) {
        std::ranges::find(result.counters, names[at], &named_figure::name)->value = value;
      }
    }
    std::vector<std::string> descriptions;
    for (const auto& name : names) descriptions.push_back(catalog.description(name));
    result.kernel_counters = cupti::by_kernel(launches, names, descriptions);
  }

  /// Those of `names` that the chip has, over the launches of one kernel, or else over a whole run.
  explain_counters count_kernel(std::vector<std::string> names, const kernel_facts& kernel,
                                const resident_case& subject) {
    const std::string chip = cupti::chip_of(subject.device->info().index);
    const cupti::counter_catalog catalog(chip);
    std::erase_if(names, [&](const std::string& name) { return !catalog.has(name); });
    const cupti::replayable body = replay_of(subject);
    const traced_body traced = trace_body(body);
    auto launches = count_launches(chip, names, body, traced, launches_to_sample(traced, kernel));
    std::erase_if(launches, [&](const auto& each) { return each.kernel != kernel.name; });
    explain_counters counted{launches.empty() ? "" : kernel.name};
    if (launches.empty()) launches.push_back({"", 1, collect(chip, names, 0, body).front()});
    for (std::size_t at = 0; at < names.size(); ++at) {
      counted.counters.push_back({names[at], cupti::over_launches(launches, names[at], at)});
    }
    return counted;
  }

 private:
  /// Each run starts as a timed sample does.
  static cupti::replayable replay_of(const resident_case& subject) {
    const auto prepare = [&subject] {
      if (subject.cache == cache_state::warm) {
        subject.reset();
        subject.run();
        subject.wait();
      }
      subject.reset();
      subject.wait();
    };
    return {prepare, [&subject] {
              subject.run();
              subject.wait();
            }};
  }

  std::vector<cupti::counted_launch> count_launches(const std::string& chip,
                                                    const std::vector<std::string>& names,
                                                    const cupti::replayable& body,
                                                    const traced_body& traced, std::size_t most) {
    if (traced.graphs || traced.kernels.empty() || !sees_launches_) return {};
    // With room for one more, a body that launches more than it did when traced shows itself.
    const std::size_t room = std::min(traced.kernels.size() + 1, most);
    auto values = collect(chip, names, room, body);
    sees_launches_ = !values.empty();
    if (values.size() != std::min(traced.kernels.size(), most)) return {};
    std::vector<cupti::counted_launch> launches;
    auto kernel = traced.kernels.begin();
    for (auto& each : values) launches.emplace_back((kernel++)->second).values = std::move(each);
    return launches;
  }

  std::vector<std::vector<double>> collect(const std::string& chip,
                                           const std::vector<std::string>& names,
                                           std::size_t kernels, const cupti::replayable& body) {
    // Out of its place while it works, so that an exception ends it.
    auto profiler = std::move(profiler_);
    if (!profiler || !profiler->suits(names, kernels)) {
      profiler.reset();
      profiler = std::make_unique<cupti::range_profiler>(chip, names, kernels);
    }
    auto values = profiler->collect(body);
    if (values.empty() && kernels == 0) throw cupti::error("CUPTI counted nothing");
    profiler_ = std::move(profiler);
    return values;
  }

  std::shared_ptr<cupti::connection> connection_ = cupti::connection::open();
  std::unique_ptr<cupti::range_profiler> profiler_;
  /// With a driver of CUDA 13, the CUPTI of CUDA 12 counts a range, but no launch by itself.
  bool sees_launches_ = true;
};

#else

class counter_source {
 public:
  static std::shared_ptr<counter_source> open() {
    throw cupti::error(
        "they need CUDA 12.6 or later, with CUPTI's headers, when the program is built");
  }
  static void count(const cupti::counter_list& /*asked*/, const resident_case& /*subject*/,
                    case_result& /*result*/) {}
  static explain_counters count_kernel(const std::vector<std::string>& /*names*/,
                                       const kernel_facts& /*kernel*/,
                                       const resident_case& /*subject*/) {
    return {};
  }
};

#endif

/// Takes the counters at their first use, and holds them until its last copy is gone.
class counter_access {
 public:
  /// Calls `count`. Where counters cannot be had, the result's `reason` says why.
  template <std::invocable<counter_source&> Count>
  void use(const resident_case& subject, case_result& result, const Count& count) const {
    try {
      if (subject.device == nullptr) throw cupti::error("the host policy uses no GPU");
      if (!source_) source_ = counter_source::open();
      count(*source_);
    } catch (const cupti::error& why) {
      const std::string line = std::string("No counters were collected: ") + why.what() + ".";
      if (result.reason.find(line) == std::string::npos) add_reason(result, line);
    }
  }

 private:
  mutable std::shared_ptr<counter_source> source_;
};

/// For a program with no report: a pass that prints on standard error what `inner` adds to a case's
/// `reason`, unless that was the last thing printed.
inline pass printing_reasons(const pass& inner) {
  return [inner](const resident_case& subject, case_result& result) {
    thread_local std::string last_said;
    const std::size_t earlier = result.reason.size();
    inner(subject, result);
    std::string added;
    for (const auto& line : text::split(result.reason.substr(earlier), '\n')) {
      if (!line.empty()) added += "tare: " + line + "\n";
    }
    if (added.empty() || added == last_said) return;
    last_said = added;
    static_cast<void>(std::fputs(last_said.c_str(), stderr));
  };
}

/// A `pass`. Where counters cannot be had the case keeps its times, the counters have no value,
/// and the result's `reason` says why.
class counter_pass {
 public:
  explicit counter_pass(std::string_view list) : asked_(list) {}

  /// Refuses a name that no GPU here has or, if CUPTI cannot tell which they are, that no chip has.
  /// It creates no context.
  void require_known() const {
#if TARE_HAS_COUNTERS
    if (asked_.spelled_out.empty()) return;
    try {
      const std::vector<std::string> chips = cupti::chips_present();
      cupti::require_counters(asked_, chips.empty() ? cupti::known_chips() : chips);
    } catch (const cupti::error&) {
      return;  // there will be no counters at all, and each case will say why
    }
#endif
  }

  void operator()(const resident_case& subject, case_result& result) const {
    for (const auto& name : asked_.names) result.counters.push_back({name, std::nullopt});
    access_.use(subject, result,
                [&](counter_source& source) { source.count(asked_, subject, result); });
  }

 private:
  cupti::counter_list asked_;
  counter_access access_;
};

}  // namespace tare::detail
