#pragma once

#include <cxxabi.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <tuple>
#include <typeinfo>
#include <utility>
#include <vector>

#include <tare/registry/catalog.hpp>

namespace tare {

/// The values of a type axis.
template <object... Types>
struct types {};

/// The name of a type on a type axis. Specialise it to choose another.
template <object T>
std::string type_name() {
  if (std::same_as<T, std::uint32_t>) return "uint32";
  if (std::same_as<T, std::int64_t> || std::same_as<T, long long>) return "int64";
  if (std::same_as<T, std::uint64_t> || std::same_as<T, unsigned long long>) return "uint64";
  if (std::same_as<T, __half>) return "half";
  if (std::same_as<T, __nv_bfloat16>) return "bfloat16";
  char* const demangled = abi::__cxa_demangle(typeid(T).name(), nullptr, nullptr, nullptr);
  std::string name = demangled != nullptr ? demangled : typeid(T).name();
  std::free(demangled);
  return name;
}

/// Adds axes to a workload, or to each type of a workload template. `TARE_REGISTER` makes one.
/// `tuning`, `sizes`, `at_least`, `at_most` and `by_default` apply to the axis added last.
template <workload... Workloads>
class registration {
 public:
  /// `code` is the same for each of the workloads.
  registration(detail::entry& target, const detail::compiled_code& code) : entry_(&target) {
    target.name = std::string(first::name);
    target.staged = staged_workload<first>;
    target.makers = {
        [code] { return std::make_unique<detail::job_of<Workloads>>(Workloads{}, code); }...};
  }

  /// An axis that keeps the member's default unless the command line sets it.
  template <detail::plain_axis Member, object Owner>
    requires(std::derived_from<Workloads, Owner> && ...)
  registration axis(const std::string& name, Member Owner::* member) {
    const first defaults{};
    const std::optional<detail::value_of<Member>> value = defaults.*member;
    return value ? axis(name, member, {*value}) : axis(name, member, {});
  }

  template <detail::plain_axis Member, object Owner,
            existing_data Values = std::initializer_list<detail::value_of<Member>>>
    requires(std::derived_from<Workloads, Owner> && ...)
  registration axis(const std::string& name, Member Owner::* member, const Values& values) {
    using value = detail::value_of<Member>;
    add(detail::axis_of_type<value>(name), member, &detail::from_axis_value<value>);
    return change([&](detail::axis& last) {
      for (const auto& each : values) last.values.push_back(detail::checked_value(last, each));
    });
  }

  /// A list of another type than the member's, such as `{1e6, 1e7}` for a size.
  template <detail::plain_axis Member, object Owner, arithmetic Given>
    requires(!std::same_as<Given, detail::value_of<Member>>)
  registration axis(const std::string& name, Member Owner::* member,
                    std::initializer_list<Given> values) {
    return axis(name, member, std::vector<Given>(values));
  }

  /// An axis over enumerators, each with its name: `{{"read", access::read}, ...}`.
  template <enumeration Member, object Owner>
    requires(std::derived_from<Workloads, Owner> && ...)
  registration axis(const std::string& name, Member Owner::* member,
                    const std::vector<std::pair<std::string, Member>>& named) {
    detail::axis made{.name = name, .holds = detail::axis::kind::choice};
    for (const auto& choice : named) made.choices.push_back(choice.first);
    made.values.assign(made.choices.begin(), made.choices.end());
    add(made, member, [named](const axis_value& value) {
      auto choice = named.begin();
      while (choice->first != std::get<std::string>(value)) ++choice;
      return choice->second;
    });
    return *this;
  }

  /// The axis changes neither the inputs nor the answer, and the report names its fastest value.
  registration tuning() {
    return change([](detail::axis& last) { last.tuning = true; });
  }

  /// The axis's value in each size class, from `tiny` to `mega`. It runs at `medium` by default.
  registration sizes(const std::array<std::uint64_t, size_classes.size()>& values) {
    return change([&](detail::axis& last) {
      for (const auto size : values) last.sizes.push_back(detail::checked_value(last, size));
      last.values = {last.sizes[2]};
    });
  }

  /// Smaller values are refused.
  registration at_least(long double lowest) {
    return change([&](detail::axis& last) { last.lowest = std::max(last.lowest, lowest); });
  }

  /// Larger values are refused.
  registration at_most(long double highest) {
    return change([&](detail::axis& last) { last.highest = std::min(last.highest, highest); });
  }

  /// The values that run unless others are asked for, written as for `-a`.
  registration by_default(const std::string& values) {
    return change([&](detail::axis& last) { last.default_text = values; });
  }

  /// These axes advance together, where others are crossed.
  registration zip(const std::vector<std::string>& names) {
    return change([&](detail::axis&) {
      for (const auto& name : names) {
        detail::axis* const member = find(name);
        if (member == nullptr) throw input_error("there is no axis '" + name + "' to zip");
        member->zip = text::join(names, " and ");
      }
    });
  }

  /// Leaves out the combinations of values for which `keep(workload)` is false.
  template <std::copy_constructible Keep>
    requires(std::predicate<const Keep&, const Workloads&> && ...)
  registration where(Keep keep) {
    entry_->filters = {
        [keep](const void* subject) { return keep(*static_cast<const Workloads*>(subject)); }...};
    return *this;
  }

 private:
  using first = std::tuple_element_t<0, std::tuple<Workloads...>>;

  [[nodiscard]] detail::axis* find(const std::string& name) const {
    for (auto& each : entry_->axes) {
      if (each.name == name) return &each;
    }
    return nullptr;
  }

  template <object Member, object Owner, std::invocable<const axis_value&> Convert>
  void add(detail::axis made, Member Owner::* member, const Convert& convert) {
    if (find(made.name) != nullptr) entry_->error = "the axis '" + made.name + "' is added twice";
    made.assign = {[=](void* subject, const axis_value& value) {
      static_cast<Workloads*>(subject)->*member = convert(value);
    }...};
    entry_->axes.push_back(std::move(made));
  }

  template <std::invocable<detail::axis&> Change>
  registration change(const Change& apply) {
    try {
      if (entry_->axes.empty()) throw input_error("an axis must come first");
      apply(entry_->axes.back());
    } catch (const input_error& why) {
      entry_->error = why.what();
    }
    return *this;
  }

  detail::entry* entry_;
};

namespace detail {

template <workload W, memory_policy... Policies>
registration<W> enroll(catalog& into, policies<Policies...> list, const compiled_code& code) {
  return {into.entries.emplace_back(entry{.memories = choose_memories(list)}), code};
}

template <workload... Workloads, object... Types, memory_policy... Policies>
registration<Workloads...> enroll_types(catalog& into, types<Types...> /*names*/,
                                        policies<Policies...> list, const compiled_code& code) {
  axis type{.name = "type", .holds = axis::kind::choice, .choices = {type_name<Types>()...}};
  type.values.assign(type.choices.begin(), type.choices.end());
  entry made{.memories = choose_memories(list), .axes = {type}, .typed = true};
  return {into.entries.emplace_back(std::move(made)), code};
}

}  // namespace detail
}  // namespace tare
