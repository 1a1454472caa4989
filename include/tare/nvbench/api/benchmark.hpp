#pragma once

// Registering a benchmark, with its axes.

#include <tare/nvbench/api/state.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include <tare/nvbench/api/type_strings.hpp>

namespace tare::front {

/// An axis as NVBench has it, with its values in order. They may repeat.
struct suite_axis {
  enum class kind : std::uint8_t { type, int64, float64, string };
  struct point {
    axis_value value;           ///< of a type, its input string
    std::string description{};  ///< of a type
    bool active = true;         ///< `-a` leaves a type in its place, and turns it off
  };

  std::string name;
  kind holds = kind::type;
  bool powers_of_two = false;
  std::vector<point> points{};
};

/// The exponents of a power-of-two axis run from 0 to this.
inline constexpr std::int64_t highest_exponent = 62;

using benchmark_function = std::function<void(nvbench::state&)>;

}  // namespace tare::front

namespace nvbench {

/// What `NVBENCH_BENCH` makes. Its members can be chained. All its axes are crossed.
struct benchmark_base : tare::front::case_setters<benchmark_base> {
  using axis = tare::front::suite_axis;

  /// By default the name is that of the function.
  benchmark_base& set_name(std::string text) { return name = std::move(text), *this; }
  [[nodiscard]] const std::string& get_name() const { return name; }

  /// The body uses no GPU, and is timed by the host's clock.
  benchmark_base& set_is_cpu_only(bool only) { return set(options_.cpu_only, only); }

  /// Names the type axes in order. They start as T, U, V and W.
  benchmark_base& set_type_axes_names(const std::vector<std::string>& names) {
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (at == axes.size() || axes[at].holds != axis::kind::type) {
        return refuse("set_type_axes_names gives " + std::to_string(names.size()) + " names for " +
                      tare::text::counted(at, "type axis", "type axes"));
      }
      axes[at].name = names[at];
    }
    return *this;
  }

  benchmark_base& add_int64_axis(std::string called, const std::vector<std::int64_t>& values) {
    return add({std::move(called), axis::kind::int64}, values);
  }
  benchmark_base& add_float64_axis(std::string called, const std::vector<double>& values) {
    return add({std::move(called), axis::kind::float64}, values);
  }
  benchmark_base& add_string_axis(std::string called, const std::vector<std::string>& values) {
    return add({std::move(called), axis::kind::string}, values);
  }
  /// The function reads 2 to the power of each exponent.
  benchmark_base& add_int64_power_of_two_axis(std::string called,
                                              std::vector<std::int64_t> exponents) {
    for (std::int64_t& each : exponents) {
      if (each < 0 || each > tare::front::highest_exponent) {
        return refuse("the axis '" + called + "' cannot hold 2^" + std::to_string(each));
      }
      each = std::int64_t{1} << each;
    }
    return add({std::move(called), axis::kind::int64, true}, exponents);
  }

  // What the program reads.
  std::string name;
  std::vector<axis> axes;  ///< the type axes first
  /// One for each combination of types; the last axis is the lowest digit.
  std::vector<tare::front::benchmark_function> functions;
  bool debug = false;  ///< its file was compiled with -G
  std::string error;   ///< registration runs before main, so its first fault is kept for later

 private:
  template <std::regular Value>
  benchmark_base& add(axis made, const std::vector<Value>& values) {
    for (const Value& value : values) made.points.emplace_back().value = value;
    axes.push_back(std::move(made));
    return *this;
  }

  benchmark_base& refuse(const std::string& why) {
    if (error.empty()) error = why;
    return *this;
  }
};

}  // namespace nvbench

namespace tare::front {

/// In the order of registration. A list, since each registration points into it.
inline std::list<nvbench::benchmark_base>& benchmarks() {
  static std::list<nvbench::benchmark_base> all;
  return all;
}

template <axis_type... Types>
suite_axis type_axis(nvbench::type_list<Types...> /*list*/, std::size_t place, std::size_t count) {
  suite_axis made{count <= 4 ? std::string(1, "TUVW"[place]) : "T" + std::to_string(place)};
  (made.points.push_back({std::string(nvbench::type_strings<Types>::input_string()),
                          nvbench::type_strings<Types>::description()}),
   ...);
  return made;
}

/// With no list left, `Chosen` is one combination.
template <std::copy_constructible Call, axis_type... Chosen>
void add_functions(std::vector<benchmark_function>& functions, const Call& call,
                   nvbench::type_list<Chosen...> /*chosen*/) {
  functions.emplace_back(
      [call](nvbench::state& state) { call(state, nvbench::type_list<Chosen...>{}); });
}

template <std::copy_constructible Call, axis_type... Chosen, axis_type... Next, object... Rest>
void add_functions([[maybe_unused]] std::vector<benchmark_function>& functions,
                   [[maybe_unused]] const Call& call, nvbench::type_list<Chosen...> /*chosen*/,
                   nvbench::type_list<Next...> /*next*/, [[maybe_unused]] Rest... rest) {
  (add_functions(functions, call, nvbench::type_list<Chosen..., Next>{}, rest...), ...);
}

/// `call(state, types)` runs the benchmark's function for one type from each of the `Lists`.
template <std::copy_constructible Call, object... Lists>
nvbench::benchmark_base& add_benchmark(const char* name, bool debug, const Call& call,
                                       nvbench::type_list<Lists...> /*axes*/) {
  nvbench::benchmark_base& made = benchmarks().emplace_back();
  made.name = name;
  made.debug = debug;
  (made.axes.push_back(type_axis(Lists{}, made.axes.size(), sizeof...(Lists))), ...);
  add_functions(made.functions, call, nvbench::type_list<>{}, Lists{}...);
  return made;
}

}  // namespace tare::front

#ifdef __CUDACC_DEBUG__
#define TARE_DETAIL_NVBENCH_DEBUG true
#else
#define TARE_DETAIL_NVBENCH_DEBUG false
#endif
#define TARE_DETAIL_NVBENCH_JOIN(a, b) a##b
#define TARE_DETAIL_NVBENCH_STATIC(number) \
  [[maybe_unused]] static auto& TARE_DETAIL_NVBENCH_JOIN(tare_benchmark_, number)

/// Registers `function(nvbench::state&)`. Calls of `nvbench::benchmark_base` may follow.
#define NVBENCH_BENCH(...)                                                                   \
  TARE_DETAIL_NVBENCH_STATIC(__COUNTER__) = ::tare::front::add_benchmark(                    \
      #__VA_ARGS__, TARE_DETAIL_NVBENCH_DEBUG,                                               \
      [](::nvbench::state& tare_state, ::nvbench::type_list<>) { __VA_ARGS__(tare_state); }, \
      ::nvbench::type_list<>{})

/// Registers `function(nvbench::state&, nvbench::type_list<T...>)` for every combination of the
/// types in `NVBENCH_TYPE_AXES(lists...)`.
#define NVBENCH_BENCH_TYPES(function, ...)                                                     \
  TARE_DETAIL_NVBENCH_STATIC(__COUNTER__) = ::tare::front::add_benchmark(                      \
      #function, TARE_DETAIL_NVBENCH_DEBUG,                                                    \
      [](::nvbench::state& tare_state, auto tare_types) { function(tare_state, tare_types); }, \
      __VA_ARGS__{})

/// The type axes of a benchmark, each a `nvbench::type_list`.
#define NVBENCH_TYPE_AXES(...) ::nvbench::type_list<__VA_ARGS__>
