#pragma once

// A profile in a results file. Its tree is a flat list with depths, so a deep one nests no JSON.

#include <cstddef>
#include <memory>
#include <string>
#include <tuple>

#include <tare/io/json.hpp>
#include <tare/result/profile.hpp>

namespace tare::io {

template <>
struct codec<node_kind> : codec_by_name<node_kind::remainder> {};

template <>
inline constexpr auto fields<profile_node> = std::tuple{
    field{"name", &profile_node::name},        field{"full_name", &profile_node::full_name},
    field{"kind", &profile_node::kind},        field{"depth", &profile_node::depth},
    field{"calls", &profile_node::calls},      field{"host", &profile_node::host},
    field{"device", &profile_node::device},    field{"min", &profile_node::min},
    field{"max", &profile_node::max},          field{"mean", &profile_node::mean},
    field{"variance", &profile_node::variance}};

template <>
inline constexpr auto fields<device_use> =
    std::tuple{field{"process", &device_use::process}, field{"device", &device_use::device},
               field{"busy", &device_use::busy}, field{"idle", &device_use::idle},
               field{"overlapped", &device_use::overlapped}};

template <>
inline constexpr auto fields<profile_summary> = std::tuple{
    field{"wall", &profile_summary::wall},       field{"processes", &profile_summary::processes},
    field{"threads", &profile_summary::threads}, field{"launches", &profile_summary::launches},
    field{"copies", &profile_summary::copies},   field{"memsets", &profile_summary::memsets},
    field{"dropped", &profile_summary::dropped}, field{"unbalanced", &profile_summary::unbalanced},
    field{"devices", &profile_summary::devices}};

template <>
inline constexpr auto fields<finding> = std::tuple{
    field{"topic", &finding::topic}, field{"time", &finding::time}, field{"text", &finding::text}};

template <>
inline constexpr auto fields<kernel_total> = std::tuple{
    field{"name", &kernel_total::name},         field{"full_name", &kernel_total::full_name},
    field{"launches", &kernel_total::launches}, field{"total", &kernel_total::total},
    field{"share", &kernel_total::share},       field{"first_launch", &kernel_total::first_launch}};

template <>
inline constexpr auto fields<kernel_launch> =
    std::tuple{field{"kernel", &kernel_launch::kernel},
               field{"start", &kernel_launch::start},
               field{"duration", &kernel_launch::duration},
               field{"grid", &kernel_launch::grid},
               field{"block", &kernel_launch::block},
               field{"registers", &kernel_launch::registers},
               field{"shared_bytes", &kernel_launch::shared_bytes},
               field{"stream", &kernel_launch::stream}};

template <>
inline constexpr auto fields<launch_log> =
    std::tuple{field{"kernels", &launch_log::kernels}, field{"launches", &launch_log::launches}};

template <>
inline constexpr auto fields<profile> =
    std::tuple{field{"summary", &profile::summary}, field{"findings", &profile::findings},
               field{"notes", &profile::notes},     field{"tree", &profile::tree},
               field{"spans", &profile::spans},     field{"log", &profile::log}};

template <>
struct codec<std::shared_ptr<const profile>> {
  static json write(const std::shared_ptr<const profile>& recorded) {
    return recorded ? io::write(*recorded) : json();
  }

  static void read(const json& from, std::shared_ptr<const profile>& recorded) {
    recorded = from.is_null() ? nullptr : std::make_shared<const profile>(io::read<profile>(from));
    if (recorded) validate(*recorded);
  }

 private:
  /// Reports follow depths and indices without checking them.
  static void validate(const profile& recorded) {
    constexpr std::size_t deepest = 1000;  // each level lengthens every line below it
    const auto& tree = recorded.tree;
    for (std::size_t index = 0; index < tree.size(); ++index) {
      const std::size_t depth = tree[index].depth;
      if (index == 0 ? depth != 0 : depth == 0 || depth > tree[index - 1].depth + 1) {
        throw input_error("node " + std::to_string(index) + " of a call tree has no parent");
      }
      if (depth > deepest) throw input_error("a call tree is more than 1000 levels deep");
    }
    if (!recorded.log) return;
    for (const auto& launch : recorded.log->launches) {
      if (launch.kernel >= recorded.log->kernels.size()) {
        throw input_error("a launch names a kernel that its log does not hold");
      }
    }
  }
};

}  // namespace tare::io
