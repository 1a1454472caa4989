#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string>
#include <string_view>

namespace tare::text {

namespace detail {

inline void erase_all(std::string& name, std::string_view part) {
  for (std::size_t at = 0; (at = name.find(part, at)) != std::string::npos;) {
    name.erase(at, part.size());
  }
}

inline std::string without_signature(std::string name) {
  constexpr std::string_view returned = "void ";
  if (name.starts_with(returned)) name.erase(0, returned.size());
  erase_all(name, "(anonymous namespace)::");
  if (!name.ends_with(')')) return name;
  int depth = 0;
  for (std::size_t at = name.size(); at-- > 1;) {
    depth += static_cast<int>(name[at] == ')') - static_cast<int>(name[at] == '(');
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

/// `f()::lambda::lambda` for `f()::{lambda()#2}::operator()() const::{lambda(float)#1}`
inline std::string with_plain_lambdas(std::string name) {
  erase_all(name, "::operator()() const");
  for (std::size_t at = 0; (at = name.rfind("{lambda(")) != std::string::npos;) {
    name.replace(at, std::min(name.find('}', at), name.size()) + 1 - at, "lambda");
  }
  return name;
}

inline std::string without_namespaces(std::string_view name) {
  std::string kept;
  std::size_t word = 0;  // where the identifier that `kept` ends with begins
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name.substr(at).starts_with("::") && word < kept.size()) {
      kept.resize(word);
      ++at;
      continue;
    }
    kept += name[at];
    if (std::isalnum(static_cast<unsigned char>(name[at])) == 0 && name[at] != '_') {
      word = kept.size();
    }
  }
  return kept;
}

/// Empties the brackets that lie within `levels` others.
inline std::string to_depth(std::string_view name, int levels) {
  std::string kept;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '>' || letter == ')') --depth;
    if (depth <= levels) kept += letter;
    if (letter == '<' && depth == levels) kept += "...";
    if (letter == '<' || letter == '(') ++depth;
  }
  return kept;
}

}  // namespace detail

/// A demangled kernel's name without its signature. If it is longer than `room`, its namespaces
/// go, then its template arguments from the innermost out.
inline std::string short_kernel_name(const std::string& full, std::size_t room = 80) {
  std::string name = detail::without_signature(full);
  if (name.size() > room) name = detail::without_namespaces(detail::with_plain_lambdas(name));
  for (int levels = 4; levels > 0 && name.size() > room; --levels) {
    name = detail::to_depth(name, levels);
  }
  return name.size() > room ? name.substr(0, room - 3) + "..." : name;
}

}  // namespace tare::text
