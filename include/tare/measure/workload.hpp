#pragma once

// What a workload is. It needs a `name` and a `run`; the rest is optional.
//
//   static constexpr auto name
//   void prepare()                            once, untimed, before buffers(); may skip the case
//   void prepare_device(const device_info&)   after it, once, under GPU policies only
//   auto buffers() const                      a tuple of in, out, inout and scratch
//   tare::work work() const
//   State set_up(launch, spans...) const      once for each set of allocations; State may be void
//   void run(launch, [State&,] spans...) const
//   void reference(spans...) const            the same job on the CPU; no scratch
//   void verify(outcomes...) const            a cheaper check, used in place of the reference
//   tare::value_list values(outcomes...) const    figures to report, from the first run
//   static constexpr bool life_cycle = false  leaves the life cycle out
//   static constexpr bool warm_cache = true   always runs with a warm cache
//
// An outcome is a span<const T> for an `in` or an `out`, and a changed<T> for an `inout`.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <tare/buffers/buffer.hpp>
#include <tare/buffers/buffer_plan.hpp>
#include <tare/cuda/launch.hpp>
#include <tare/measure/optional_members.hpp>

namespace tare {

/// An `inout` buffer on the host, before and after a run.
template <element T>
struct changed {
  span<const T> before;
  span<const T> after;
};

/// A figure that a workload reports.
struct reported_value {
  enum class scale : std::uint8_t {
    as_is,
    per_second,    ///< divided by the kernel time
    seconds_each,  ///< the kernel time divided by it
  };

  std::string name;
  double amount = 0;
  scale reported = scale::as_is;
};

using value_list = std::vector<reported_value>;

namespace detail {

// Each function gives the arguments, none or one, that a buffer adds to a call.

template <role Role, element T>
auto run_argument(const buffer<Role, T>& declared, std::byte* data) {
  using seen = std::conditional_t<Role == role::in, const T, T>;
  return std::tuple{span<seen>(reinterpret_cast<seen*>(data), declared.count)};
}

template <role Role, element T>
auto reference_argument(const buffer<Role, T>& declared, std::byte* data) {
  if constexpr (Role == role::scratch) {
    return std::tuple{};
  } else {
    return run_argument(declared, data);
  }
}

template <role Role, element T>
auto outcome_argument(const buffer<Role, T>& declared, const std::byte* before,
                      const std::byte* after) {
  const auto view = [&](const std::byte* data) {
    return span<const T>(reinterpret_cast<const T*>(data), declared.count);
  };
  if constexpr (Role == role::scratch) {
    return std::tuple{};
  } else if constexpr (Role == role::inout) {
    return std::tuple{changed<T>{view(before), view(after)}};
  } else {
    return std::tuple{view(Role == role::in ? before : after)};
  }
}

/// One address for each of a workload's buffers.
using pointers = std::vector<std::byte*>;

template <class T>
concept tuple_like = requires { std::tuple_size<T>::value; };

/// A workload's declared buffers, which turn addresses into the arguments of its members.
template <tuple_like Buffers, object = std::make_index_sequence<std::tuple_size_v<Buffers>>>
struct declared_buffers;

template <tuple_like Buffers, std::size_t... I>
struct declared_buffers<Buffers, std::index_sequence<I...>> {
  Buffers list;

  [[nodiscard]] std::vector<buffer_plan> plans() const {
    return {plan_buffer(std::get<I>(list), I)...};
  }
  [[nodiscard]] auto for_run([[maybe_unused]] const pointers& at) const {
    return std::tuple_cat(run_argument(std::get<I>(list), at[I])...);
  }
  [[nodiscard]] auto for_reference([[maybe_unused]] const pointers& at) const {
    return std::tuple_cat(reference_argument(std::get<I>(list), at[I])...);
  }
  [[nodiscard]] auto outcomes([[maybe_unused]] const pointers& before,
                              [[maybe_unused]] const pointers& after) const {
    return std::tuple_cat(outcome_argument(std::get<I>(list), before[I], after[I])...);
  }
};

template <object W>
auto declare_buffers(W& workload) {
  if constexpr (declares_buffers<W>) {
    return declared_buffers<decltype(workload.buffers())>{workload.buffers()};
  } else {
    return declared_buffers<std::tuple<>>{};
  }
}

template <object W>
using buffers_of = decltype(declare_buffers(std::declval<W&>()));

/// The state of a workload whose `set_up`, if it has one, returns nothing.
struct no_state {};

template <class W, class... Arguments>
concept can_run = requires(W& workload, Arguments... arguments) { workload.run(arguments...); };

/// Calls `set_up` and `run`, with or without a state between them.
template <object W, tuple_like = decltype(std::declval<buffers_of<W>>().for_run(pointers{}))>
struct entry_points;

template <object W, object... Spans>
struct entry_points<W, std::tuple<Spans...>> {
  static auto set_up(W& workload, const launch& where, Spans... spans) {
    if constexpr (!declares_set_up<W>) {
      return no_state{};
    } else if constexpr (std::is_void_v<decltype(workload.set_up(where, spans...))>) {
      workload.set_up(where, spans...);
      return no_state{};
    } else {
      return workload.set_up(where, spans...);
    }
  }
  using state =
      decltype(set_up(std::declval<W&>(), std::declval<launch>(), std::declval<Spans>()...));
  static constexpr bool stateless = std::same_as<state, no_state>;

  template <std::derived_from<launch> Launch>
  static constexpr bool runs_with() {
    if constexpr (stateless) {
      return can_run<W, Launch, Spans...>;
    } else {
      return can_run<W, Launch, state&, Spans...>;
    }
  }

  template <std::derived_from<launch> Launch>
  static void run(W& workload, const Launch& where, [[maybe_unused]] state& kept, Spans... spans) {
    if constexpr (stateless) {
      workload.run(where, spans...);
    } else {
      workload.run(where, kept, spans...);
    }
  }
};

}  // namespace detail

/// `run` takes a `launch`, the state from `set_up` if there is one, and a span for each buffer.
template <class W>
concept has_run = detail::entry_points<W>::template runs_with<staged_launch<plain_loads>>();

template <class W>
concept workload = has_name<W> && has_run<W>;

/// A workload whose `run` is a template over `staged_launch`, and so has both stagings.
template <class W>
concept staged_workload = workload<W> && !detail::entry_points<W>::template runs_with<launch>();

}  // namespace tare
