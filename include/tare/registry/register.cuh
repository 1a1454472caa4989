#pragma once

// The macros that put workloads, studies and timers on a program's command line.

#include <concepts>
#include <tuple>
#include <utility>

#include <tare/measure/compiled_code.cuh>
#include <tare/memory/standard.hpp>
#include <tare/registry/registration.hpp>

namespace tare::detail {

template <class T>
concept policy_list = requires(T list) { choose_memories(list); };

template <class T>
concept type_list = requires(T list) { tare::types(list); };

// An overload that a constraint rules out leaves no word of why, so the concept is asserted.
template <object W, policy_list Policies = policies<standard>>
auto register_workload() {
  static_assert(has_name<W>, "a workload needs: static constexpr auto name");
  static_assert(has_run<W>, "a workload needs: run(tare::launch, a tare::span for each buffer)");
  return enroll<W>(registered(), Policies{}, compiled_code_of<W>());
}

template <template <class> class W, policy_list Policies, object First, object... Rest>
auto register_types(types<First, Rest...> list) {
  return enroll_types<W<First>, W<Rest>...>(registered(), list, Policies{},
                                            compiled_code_of<W<First>>());
}

template <template <class> class W, type_list Types, policy_list Policies = policies<standard>>
auto register_workload() {
  return register_types<W, Policies>(Types{});
}

}  // namespace tare::detail

#define TARE_DETAIL_JOIN(a, b) a##b
#define TARE_DETAIL_STATIC(number) \
  [[maybe_unused]] static const auto TARE_DETAIL_JOIN(tare_registered_, number)

/// `TARE_REGISTER(workload, policies)` or `TARE_REGISTER(workload_template, types, policies)`,
/// followed by calls of `tare::registration`. The policies are those that run unless `-m` names
/// others; without any, `standard`.
#define TARE_REGISTER(...) \
  TARE_DETAIL_STATIC(__COUNTER__) = ::tare::detail::register_workload<__VA_ARGS__>()

/// `TARE_STUDY(.name = "...", .parts = {...})`; see `tare::study`.
#define TARE_STUDY(...)             \
  TARE_DETAIL_STATIC(__COUNTER__) = \
      ::tare::detail::registered().studies.emplace_back(::tare::study{__VA_ARGS__}).by_default

/// Lets `-t` name a timer of one's own.
#define TARE_REGISTER_TIMER(...)                                            \
  TARE_DETAIL_STATIC(__COUNTER__) =                                         \
      ::tare::detail::registered()                                          \
          .timers.emplace_back(::tare::detail::choose_timer<__VA_ARGS__>()) \
          .resolution
