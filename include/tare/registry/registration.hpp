#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <tare/registry/catalog.hpp>
#include <tare/registry/type_axes.hpp>

namespace tare {

namespace detail {

/// The part of a registration that does not depend on its workloads' types.
class entry_editor {
 public:
  explicit entry_editor(entry& target) : entry_(&target) {}

  [[nodiscard]] entry& target() const { return *entry_; }

  /// Keeps what `edit` throws as the registration's error.
  void attempt(const std::function<void()>& edit) const {
    try {
      edit();
    } catch (const input_error& why) {
      if (entry_->error.empty()) entry_->error = why.what();
    }
  }

  [[nodiscard]] axis& last() const {
    if (entry_->axes.empty()) throw input_error("an axis must come first");
    return entry_->axes.back();
  }

  [[nodiscard]] axis& named(const std::string& name) const {
    for (axis& each : entry_->axes) {
      if (each.name == name) return each;
    }
    throw input_error("there is no axis " + text::in_quotes(name));
  }

  void add(axis made) const {
    for (const axis& each : entry_->axes) {
      if (each.name != made.name) continue;
      throw input_error("the axis " + text::in_quotes(made.name) + " is added twice");
    }
    entry_->axes.push_back(std::move(made));
  }

  void name_type_axes(const std::vector<std::string>& names) const {
    if (names.size() != entry_->type_axes) {
      throw input_error("type_axes gives " + text::counted(names.size(), "name", "names") +
                        " for " + text::counted(entry_->type_axes, "list", "lists"));
    }
    std::vector<axis> axes = std::exchange(entry_->axes, {});
    for (std::size_t place = 0; place < axes.size(); ++place) {
      if (place < names.size()) axes[place].name = names[place];
      add(std::move(axes[place]));
    }
  }

  /// The values that the last axis already has must lie within the bounds too.
  void bound(long double lowest, long double highest) const {
    axis& bounded = last();
    if (!bounded.holds_numbers()) {
      throw input_error("the axis " + text::in_quotes(bounded.name) +
                        " does not hold numbers, so it can have no bounds");
    }
    bounded.lowest = std::max(bounded.lowest, lowest);
    bounded.highest = std::min(bounded.highest, highest);
    for (const auto* list : {&bounded.values, &bounded.sizes}) {
      for (const axis_value& value : *list) {
        const auto* const whole = std::get_if<std::int64_t>(&value);
        static_cast<void>(bounded.checked(
            whole != nullptr ? static_cast<long double>(*whole) : std::get<double>(value),
            to_text(value)));
      }
    }
  }

  /// Axes that were zipped with any of these before stay so.
  void zip(std::vector<std::string> names) const {
    for (std::size_t at = 0; at < names.size(); ++at) {
      const std::string group = named(names[at]).zip;
      for (const axis& other : entry_->axes) {
        const bool listed = std::find(names.begin(), names.end(), other.name) != names.end();
        if (!listed && !group.empty() && other.zip == group) names.push_back(other.name);
      }
    }
    for (const std::string& name : names) named(name).zip = text::join(names, " and ");
  }

 private:
  entry* entry_;
};

}  // namespace detail

/// Adds axes to a workload, or to each workload of a template. `TARE_REGISTER` makes one.
/// `tuning`, `search`, `sizes`, `at_least`, `at_most` and `by_default` apply to the axis added
/// last.
template <workload... Workloads>
class registration {
 public:
  explicit registration(detail::entry& target) : edit_(target) {}

  /// Names the template's lists of types and constants, in order.
  registration type_axes(std::initializer_list<std::string> names) {
    return change([&] { edit_.name_type_axes(names); });
  }

  /// An axis that keeps the member's default unless the command line sets it.
  template <detail::plain_axis Member, object Owner>
    requires(std::derived_from<Workloads, Owner> && ...)
  registration axis(const std::string& name, Member Owner::* member) {
    const std::tuple_element_t<0, std::tuple<Workloads...>> defaults{};
    const std::optional<detail::value_of<Member>> value = defaults.*member;
    return value ? axis(name, member, {*value}) : axis(name, member, {});
  }

  template <detail::plain_axis Member, object Owner,
            existing_data Values = std::initializer_list<detail::value_of<Member>>>
    requires(std::derived_from<Workloads, Owner> && ...)
  registration axis(const std::string& name, Member Owner::* member, const Values& values) {
    using value = detail::value_of<Member>;
    return change([&] {
      detail::axis made = detail::axis_of_type<value>(name);
      for (const auto& each : values) made.values.push_back(detail::checked_value(made, each));
      add(made, member, &detail::from_axis_value<value>);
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
    return change([&] {
      detail::axis made{.name = name, .holds = detail::axis::kind::choice};
      for (const auto& choice : named) made.add_choice(choice.first);
      add(made, member, [named](const axis_value& value) {
        auto choice = named.begin();
        while (choice->first != std::get<std::string>(value)) ++choice;
        return choice->second;
      });
    });
  }

  /// The axis changes neither the inputs nor the answer, and the report names its fastest value.
  registration tuning() {
    return change([&] { edit_.last().tuning = true; });
  }

  /// The same for each of these axes.
  registration tuning(std::initializer_list<std::string> names) {
    return change([&] {
      for (const std::string& name : names) edit_.named(name).tuning = true;
    });
  }

  /// Makes it a tuning axis of which `tune` tries these values, written as for `-a`. Other commands
  /// keep to the registered ones.
  registration search(const std::string& values) {
    return change([&] {
      edit_.last().tuning = true;
      edit_.last().search_text = values;
    });
  }

  /// The axis's value in each size class, from `tiny` to `mega`. It runs at `medium` by default.
  registration sizes(const std::array<std::uint64_t, size_classes.size()>& values) {
    return change([&] {
      detail::axis& last = edit_.last();
      if (!last.holds_numbers() || !last.choices.empty()) {
        throw input_error("the axis " + text::in_quotes(last.name) + " cannot take sizes");
      }
      last.sizes.clear();
      for (const auto size : values) last.sizes.push_back(detail::checked_value(last, size));
      last.values = {last.sizes[2]};
    });
  }

  /// Smaller values are refused, also among those registered.
  registration at_least(long double lowest) {
    return change([&] { edit_.bound(lowest, HUGE_VALL); });
  }

  /// Larger values are refused, also among those registered.
  registration at_most(long double highest) {
    return change([&] { edit_.bound(-HUGE_VALL, highest); });
  }

  /// The values that run unless others are asked for, written as for `-a`.
  registration by_default(const std::string& values) {
    return change([&] { edit_.last().default_text = values; });
  }

  /// These axes advance together, where others are crossed.
  registration zip(const std::vector<std::string>& names) {
    return change([&] { edit_.zip(names); });
  }

  /// Leaves out the combinations of values for which `keep(workload)` is false. Each call leaves
  /// out more.
  template <std::copy_constructible Keep>
    requires(std::predicate<const Keep&, const Workloads&> && ...)
  registration where(Keep keep) {
    edit_.target().filters.emplace_back([keep](std::size_t type, const void* subject) {
      static constexpr std::array ask{&asked_of<Workloads, Keep>...};
      return ask.at(type)(keep, subject);
    });
    return *this;
  }

 private:
  template <workload W, std::predicate<const W&> Keep>
  static bool asked_of(const Keep& keep, const void* subject) {
    return keep(*static_cast<const W*>(subject));
  }

  template <workload W, object Owner>
  static Owner* base_of(void* subject) {
    return static_cast<W*>(subject);
  }

  template <object Member, object Owner, std::invocable<const axis_value&> Convert>
  void add(detail::axis made, Member Owner::* member, const Convert& convert) {
    made.assign = [member, convert](std::size_t type, void* subject, const axis_value& value) {
      static constexpr std::array owner{&base_of<Workloads, Owner>...};
      owner.at(type)(subject)->*member = convert(value);
    };
    made.is_set_to = [member, convert](void* subject, const axis_value& value) {
      using first = std::tuple_element_t<0, std::tuple<Workloads...>>;
      return std::equal_to<Member>{}(base_of<first, Owner>(subject)->*member, convert(value));
    };
    edit_.add(std::move(made));
  }

  registration change(const std::function<void()>& edit) {
    edit_.attempt(edit);
    return *this;
  }

  detail::entry_editor edit_;
};

namespace detail {

template <workload W>
std::unique_ptr<job> make_job(const compiled_code& code) {
  return std::make_unique<job_of<W>>(W{}, code);
}

/// `code` is the same for each of the workloads.
template <std::size_t... Numbers, workload... Workloads, memory_policy... Policies>
registration<Workloads...> enroll_list(
    catalog& into, workload_list<std::index_sequence<Numbers...>, Workloads...> /*list*/,
    policies<Policies...> memories, const compiled_code& code) {
  // All are read, or nvcc warns of those in an unnamed namespace.
  const std::array names{std::string_view(Workloads::name)...};
  return registration<Workloads...>(
      into.entries.emplace_back(entry{.name = std::string(names.front()),
                                      .memories = choose_memories(memories),
                                      .staged = (staged_workload<Workloads> || ...),
                                      .code = code,
                                      .makers = {{Numbers, make_job<Workloads>}...}}));
}

template <workload W, memory_policy... Policies>
registration<W> enroll(catalog& into, policies<Policies...> memories, const compiled_code& code) {
  return enroll_list(into, workload_list<std::index_sequence<0>, W>{}, memories, code);
}

/// The axes are `type`, `type2` and so on, until they are named.
template <template <class...> class W, type_list... Lists, memory_policy... Policies>
auto enroll_types(catalog& into, policies<Policies...> memories, const compiled_code& code) {
  const auto made =
      enroll_list(into, typename combinations_of<W, Lists...>::accepted{}, memories, code);
  const entry_editor edit(into.entries.back());
  const auto next_name = [&] {
    const std::size_t place = ++edit.target().type_axes;
    return place == 1 ? "type" : "type" + std::to_string(place);
  };
  edit.attempt([&] { (edit.add(type_axis(next_name(), Lists{})), ...); });
  return made;
}

}  // namespace detail
}  // namespace tare
