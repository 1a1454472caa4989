#pragma once

// The macros that put workloads and timers on a program's command line.

#include <concepts>
#include <tuple>
#include <utility>

#include <tare/measure/workload_code.cuh>
#include <tare/memory/standard.hpp>
#include <tare/registry/registration.hpp>

namespace tare::detail {

template <class T>
concept policy_list = requires(T list) { choose_memories(list); };

// An overload that a constraint rules out leaves no word of why, so the concept is asserted.
template <object W, policy_list Policies = policies<standard>>
auto register_workload() {
  static_assert(has_name<W>, "a workload needs: static constexpr auto name");
  static_assert(has_run<W>, "a workload needs: run(tare::launch, a tare::span for each buffer)");
  return enroll<W>(registered(), Policies{}, compiled_code_of<W>());
}

template <object Numbers, object... Workloads>
constexpr void require_workloads(workload_list<Numbers, Workloads...> /*list*/) {
  static_assert(sizeof...(Workloads) > 0,
                "the template accepts no combination: it needs one type parameter for each list, "
                "and a member of tare::constants arrives as a type too");
  static_assert((has_name<Workloads> && ...), "a workload needs: static constexpr auto name");
  static_assert((has_run<Workloads> && ...),
                "a workload needs: run(tare::launch, a tare::span for each buffer)");
}

template <object Numbers, workload First, workload... Rest>
compiled_code compiled_code_of(workload_list<Numbers, First, Rest...> /*list*/) {
  return compiled_code_of<First, (staged_workload<First> || ... || staged_workload<Rest>)>();
}

template <template <class...> class W, policy_list Policies, type_list... Lists>
auto register_lists() {
  using accepted = typename combinations_of<W, Lists...>::accepted;
  require_workloads(accepted{});
  return enroll_types<W, Lists...>(registered(), Policies{}, compiled_code_of(accepted{}));
}

/// `Arguments` are the type lists, and then the policies.
template <template <class...> class W, tuple_like Arguments, std::size_t... Lists>
auto register_all_but_last(std::index_sequence<Lists...> /*places*/) {
  return register_lists<W, std::tuple_element_t<sizeof...(Lists), Arguments>,
                        std::tuple_element_t<Lists, Arguments>...>();
}

template <template <class...> class W, type_list First, object... Rest>
auto register_workload() {
  if constexpr ((type_list<Rest> && ...)) {
    return register_lists<W, policies<standard>, First, Rest...>();
  } else {
    return register_all_but_last<W, std::tuple<First, Rest...>>(std::index_sequence_for<Rest...>{});
  }
}

}  // namespace tare::detail

/// `TARE_REGISTER(workload, policies)` or `TARE_REGISTER(workload_template, lists..., policies)`,
/// followed by calls of `tare::registration`. Each list is a `tare::types` or a `tare::constants`;
/// they are crossed. The policies are those that run unless `-m` names others; without any,
/// `standard`.
#define TARE_REGISTER(...) \
  TARE_DETAIL_STATIC(__COUNTER__) = ::tare::detail::register_workload<__VA_ARGS__>()

/// Lets `-t` name a timer of one's own.
#define TARE_REGISTER_TIMER(...)                                            \
  TARE_DETAIL_STATIC(__COUNTER__) =                                         \
      ::tare::detail::registered()                                          \
          .timers.emplace_back(::tare::detail::choose_timer<__VA_ARGS__>()) \
          .resolution
