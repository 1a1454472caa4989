#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

namespace tare {

/// A C++ symbol as its source spells it. Any other name is returned as it is, and null as "".
inline std::string demangle(const char* symbol) {
  if (symbol == nullptr) return "";
  // Without its prefix, a C function named `f` would be read as the type `float`.
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> spelled(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return spelled ? spelled.get() : symbol;
}

}  // namespace tare
