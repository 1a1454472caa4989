#pragma once

// A timeline in the Trace Event format, which Perfetto and chrome://tracing open.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/io/json.hpp>
#include <tare/profile/timeline.hpp>
#include <tare/support/text.hpp>

namespace tare::io {

namespace detail {

/// There are millions of events, so each is appended as text. Only names go through the library.
class trace_writer {
 public:
  void add(const profiling::slice& next) {
    const std::uint32_t track =
        next.on == profiling::slice::track::thread ? next.lane : row_of(next);
    open_event("X", next.process, track);
    text_ += heading_of(*next.node);
    text_ += ",\"ts\":" + microseconds(next.start) + ",\"dur\":" + microseconds(next.duration);
    if (next.correlation != 0) {
      text_ +=
          ",\"bind_id\":" + std::to_string(std::uint64_t{next.process} << 31U ^ next.correlation);
      text_ +=
          next.on == profiling::slice::track::thread ? ",\"flow_out\":true" : ",\"flow_in\":true";
    }
    text_ += '}';
  }

  std::string finish() && { return std::move(text_ += "\n]}\n"); }

 private:
  struct row {
    std::uint32_t track;
    profiling::nanoseconds free_from;
  };

  static std::string microseconds(profiling::nanoseconds time) {
    return text::fixed(static_cast<double>(time) / 1e3, 3);
  }

  void open_event(const char* phase, std::uint32_t process, std::uint32_t track) {
    text_.append(text_.back() == '[' ? "\n" : ",\n").append(R"({"ph":")").append(phase);
    text_ += R"(","pid":)" + std::to_string(process) + ",\"tid\":" + std::to_string(track);
  }

  const std::string& heading_of(const profiling::tree_node& node) {
    std::string& heading = headings_[&node];
    if (heading.empty()) {
      const profile_node shown = profiling::identity_of(node);
      heading = R"(,"cat":")" + (name_of(shown.kind) + (R"(","name":)" + dump(shown.name)));
    }
    return heading;
  }

  /// A viewer drops slices that overlap on one track, as the branches of a graph do on one stream.
  std::uint32_t row_of(const profiling::slice& next) {
    const bool span = next.on == profiling::slice::track::span;
    auto& rows = rows_[{next.process, span ? -1 : int{next.device}, next.lane}];
    auto found = std::ranges::find_if(rows, [&](row each) { return each.free_from <= next.start; });
    if (found == rows.end()) {
      found = rows.insert(found, {++last_track_, 0});
      open_event("M", next.process, found->track);
      text_ += R"(,"name":"thread_name","args":{"name":")";
      text_ += span ? "NVTX start/end"
                    : "GPU " + std::to_string(next.device) + " stream " + std::to_string(next.lane);
      text_ += "\"}}";
    }
    found->free_from = next.start + next.duration;
    return found->track;
  }

  std::string text_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
  std::unordered_map<const profiling::tree_node*, std::string> headings_;
  std::map<std::tuple<std::uint32_t, int, std::uint32_t>, std::vector<row>> rows_;
  std::uint32_t last_track_ = 1U << 23U;  // above every thread id
};

}  // namespace detail

inline std::string trace_text(profiling::timeline trace) {
  auto& slices = trace.slices;
  for (auto& each : slices) each.start -= trace.origin;
  std::sort(slices.begin(), slices.end(), [](const profiling::slice& a, const profiling::slice& b) {
    return a.start != b.start ? a.start < b.start : a.duration > b.duration;
  });
  detail::trace_writer writer;
  for (const auto& each : slices) writer.add(each);
  return std::move(writer).finish();
}

}  // namespace tare::io
