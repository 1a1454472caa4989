#pragma once

#include <tare/result/axis_value.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace nvbench {

/// Integers, reals and strings, by name. Reading one that is absent or of another type throws.
struct named_values {
  named_values() = default;
  named_values(std::initializer_list<tare::axis_setting> values) : values_(values) {}

  /// Each replaces the value of that name, or adds it.
  void set_int64(const std::string& name, std::int64_t value) { slot(name) = value; }
  void set_float64(const std::string& name, double value) { slot(name) = value; }
  void set_string(const std::string& name, std::string value) { slot(name) = std::move(value); }
  void set_value(const std::string& name, const tare::axis_value& value) { slot(name) = value; }
  void remove_value(const std::string& name) {
    std::erase_if(values_, [&](const tare::axis_setting& each) { return each.name == name; });
  }

  [[nodiscard]] std::int64_t get_int64(const std::string& name) const {
    return held<std::int64_t>(name, "int64");
  }
  [[nodiscard]] double get_float64(const std::string& name) const {
    return held<double>(name, "float64");
  }
  [[nodiscard]] const std::string& get_string(const std::string& name) const {
    return held<std::string>(name, "string");
  }
  [[nodiscard]] bool has_value(const std::string& name) const {
    return tare::find_axis(values_, name) != nullptr;
  }
  [[nodiscard]] std::size_t get_size() const { return values_.size(); }
  [[nodiscard]] std::vector<std::string> get_names() const {
    std::vector<std::string> names;
    for (const auto& each : values_) names.push_back(each.name);
    return names;
  }
  [[nodiscard]] const std::vector<tare::axis_setting>& all() const { return values_; }

 private:
  tare::axis_value& slot(const std::string& name) {
    for (auto& each : values_) {
      if (each.name == name) return each.value;
    }
    values_.emplace_back().name = name;
    return values_.back().value;
  }

  template <std::regular Value>
  const Value& held(const std::string& name, const char* type) const {
    if (const auto* value = std::get_if<Value>(tare::find_axis(values_, name))) return *value;
    throw std::runtime_error(std::string("there is no ") + type + " called '" + name + "'" +
                             (has_value(name) ? ": it has another type"
                                              : "; there are: " + tare::text::join(get_names())));
  }

  std::vector<tare::axis_setting> values_;
};

/// One figure of a case. Its `value` is a column of the tables, under its `name`, unless it has a
/// `hide`. All that it holds goes into the results.
struct summary : named_values {
  explicit summary(std::string tag) : tag_(std::move(tag)) {}

  [[nodiscard]] const std::string& get_tag() const { return tag_; }
  void set_tag(std::string tag) { tag_ = std::move(tag); }

 private:
  std::string tag_;
};

}  // namespace nvbench
