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
//   void reset(launch, [State&,] spans...) const   untimed, before every run
//   void reference(spans...) const            the same job on the CPU; no scratch
//   void reference_on_device(launch, spans...) const   the same on the GPU, used there in its place
//   void verify(outcomes...) const            a cheaper check, used in place of the reference
//   tare::value_list values(outcomes...) const    figures to report, from the first run
//   static constexpr bool life_cycle = false  leaves the life cycle out
//   static constexpr bool warm_cache = true   always runs with a warm cache
//
// An outcome is a span<const T> for an `in` or an `out`, and a changed<T> for an `inout`.
// `verify` and `values` may leave out all the `in` buffers, and `values` all its parameters.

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
#include <tare/cuda/span.hpp>
#include <tare/support/optional_members.hpp>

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
  /// The symbol of the figure as it is reported, such as "B" or "key/s". Without one, a rate is in
  /// "/s", a time in "s", and any other figure is a plain number.
  std::string unit{};
};

using value_list = std::vector<reported_value>;

namespace detail {

/// The buffers of which a `verify` or a `values` takes the outcomes.
enum class outcome_set : std::uint8_t { none, outputs, all };

/// A run's buffers on the host. Those that no member takes may be null.
struct host_outcome {
  const pointers& before;
  const pointers& after;
  std::vector<std::size_t> valid;  ///< elements in each
};

// Each function gives the arguments, none or one, that a buffer adds to a call.

template <role Role, element T, object Site>
auto run_argument(const buffer<Role, T, Site>& declared, std::byte* data) {
  using seen = std::conditional_t<Role == role::in, const T, T>;
  return std::tuple{span<seen>(reinterpret_cast<seen*>(data), declared.count)};
}

template <role Role, element T, object Site>
auto reference_argument(const buffer<Role, T, Site>& declared, std::byte* data) {
  if constexpr (Role == role::scratch) {
    return std::tuple{};
  } else {
    return run_argument(declared, data);
  }
}

/// `valid` is the number of elements in the answer.
template <outcome_set Set, role Role, element T, object Site>
auto outcome_argument([[maybe_unused]] const buffer<Role, T, Site>& declared,
                      [[maybe_unused]] const std::byte* before,
                      [[maybe_unused]] const std::byte* after, [[maybe_unused]] std::size_t valid) {
  using view = span<const T>;
  if constexpr (Role == role::scratch || (Role == role::in && Set == outcome_set::outputs)) {
    return std::tuple{};
  } else if constexpr (Role == role::inout) {
    return std::tuple{changed<T>{view(reinterpret_cast<const T*>(before), declared.count),
                                 view(reinterpret_cast<const T*>(after), valid)}};
  } else {
    return std::tuple{view(reinterpret_cast<const T*>(Role == role::in ? before : after), valid)};
  }
}

template <class T>
concept tuple_like = requires { std::tuple_size<T>::value; };

/// What the type of a declared buffer says of where it can be judged.
template <object Buffer>
struct buffer_site;

template <role Role, element T, object Site>
struct buffer_site<buffer<Role, T, Site>> {
  using type = Site;
  static constexpr bool device_can_compare = Role == role::in || Role == role::scratch ||
                                             (numeric<T> && sizeof(lane_of<T>) <= sizeof(double));
};

/// The first of the sites that is not the host's, if there is one.
template <object First = host_site, object... Rest>
auto other_site() {
  if constexpr (std::same_as<First, host_site> && sizeof...(Rest) > 0) {
    return other_site<Rest...>();
  } else {
    return First{};
  }
}

/// A workload's declared buffers, which turn addresses into the arguments of its members.
template <tuple_like Buffers, object = std::make_index_sequence<std::tuple_size_v<Buffers>>>
struct declared_buffers;

template <tuple_like Buffers, std::size_t... I>
struct declared_buffers<Buffers, std::index_sequence<I...>> {
  /// Where outputs are compared with a reference that ran on the device.
  using judge = std::conditional_t<
      (buffer_site<std::tuple_element_t<I, Buffers>>::device_can_compare && ...),
      decltype(other_site<typename buffer_site<std::tuple_element_t<I, Buffers>>::type...>()),
      host_site>;

  Buffers list;

  template <object Judge>
  [[nodiscard]] std::vector<buffer_plan> plans() const {
    return {plan_buffer<Judge>(std::get<I>(list), I)...};
  }
  [[nodiscard]] auto for_run([[maybe_unused]] const pointers& at) const {
    return std::tuple_cat(run_argument(std::get<I>(list), at[I])...);
  }
  [[nodiscard]] auto for_reference([[maybe_unused]] const pointers& at) const {
    return std::tuple_cat(reference_argument(std::get<I>(list), at[I])...);
  }
  template <outcome_set Set>
  [[nodiscard]] auto outcomes([[maybe_unused]] const host_outcome& seen) const {
    if constexpr (Set == outcome_set::none) {
      return std::tuple{};
    } else {
      return std::tuple_cat(outcome_argument<Set>(std::get<I>(list), seen.before[I], seen.after[I],
                                                  seen.valid[I])...);
    }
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

/// Calls `set_up`, and then `reset` and `run` with or without a state.
template <object W, tuple_like = decltype(std::declval<buffers_of<W>>().for_run(pointers{}))>
struct entry_points;

template <object W, object... Spans>
struct entry_points<W, std::tuple<Spans...>> {
  static auto set_up(W& workload, const launch& where, Spans... spans) {
    if constexpr (!declares_set_up<W, std::tuple<launch, Spans...>>) {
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
  static constexpr bool has_reset =
      declares_reset<W, std::conditional_t<stateless, std::tuple<launch, Spans...>,
                                           std::tuple<launch, state&, Spans...>>>;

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

  template <std::derived_from<launch> Launch>
  static void reset(W& workload, const Launch& where, [[maybe_unused]] state& kept,
                    Spans... spans) {
    if constexpr (stateless) {
      workload.reset(where, spans...);
    } else {
      workload.reset(where, kept, spans...);
    }
  }
};

// Concepts, so that a template is not tried with a second list once the first has fitted.

template <class W, class All, class Outputs>
concept offers_verify = declares_verify<W, All> || takes_verify<W, Outputs>;

template <class W, class All, class Outputs>
concept offers_values = declares_values<W, All> || takes_values<W, Outputs>;

/// Which members judge a workload's outputs, and what they take.
template <object W>
struct judging_members {
  using spans = decltype(std::declval<buffers_of<W>>().for_reference(pointers{}));
  template <outcome_set Set>
  using outcomes =
      decltype(std::declval<buffers_of<W>>().template outcomes<Set>(std::declval<host_outcome>()));
  using all = outcomes<outcome_set::all>;
  using outputs = outcomes<outcome_set::outputs>;

  static constexpr bool has_reference = declares_reference<W, spans>;
  static constexpr bool has_device_reference =
      declares_reference_on_device<W, decltype(std::tuple_cat(std::declval<std::tuple<launch>>(),
                                                              std::declval<spans>()))>;
  static constexpr bool has_verify = offers_verify<W, all, outputs>;
  static constexpr bool has_values = offers_values<W, all, outputs>;

  // A member that fits no set is called with all, for the compiler to say what is wrong.

  static constexpr outcome_set verify_takes() {
    if constexpr (!has_verify) {
      return outcome_set::none;
    } else if constexpr (takes_verify<W, all>) {
      return outcome_set::all;
    } else {
      return takes_verify<W, outputs> ? outcome_set::outputs : outcome_set::all;
    }
  }

  static constexpr outcome_set values_take() {
    if constexpr (!has_values) {
      return outcome_set::none;
    } else if constexpr (takes_values<W, all>) {
      return outcome_set::all;
    } else if constexpr (takes_values<W, outputs>) {
      return outcome_set::outputs;
    } else {
      return takes_values<W, std::tuple<>> ? outcome_set::none : outcome_set::all;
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
