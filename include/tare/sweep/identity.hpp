#pragma once

// Whether two runs measured the same things in the same way.

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <tare/io/schema.hpp>
#include <tare/registry/selection.hpp>
#include <tare/support/process.hpp>

namespace tare::detail {

/// Tells accidents apart; it is no defence against forgery.
class digest {
 public:
  void add(std::string_view part) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    state_ = state_ * odd + std::hash<std::string_view>{}(part);
  }

  [[nodiscard]] std::string text() const {
    std::array<char, 16> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), state_, 16).ptr};
  }

 private:
  std::uint64_t state_ = 0;
};

inline std::string program_digest() {
  std::ifstream file(own_executable, std::ios::binary);
  std::vector<char> block(std::size_t{1} << 16U);
  digest sum;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    sum.add({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  return sum.text();
}

inline std::string selection_digest(const plan& cases) {
  digest sum;
  for (std::size_t index = 0; index < cases.size(); ++index) sum.add(case_name(cases.named(index)));
  return sum.text();
}

/// Adds `WHAT FIRST, not SECOND` to `found` if the two differ.
inline void note_difference(std::vector<std::string>& found, const std::string& what,
                            const std::string& first, const std::string& second) {
  if (first == second) return;
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  found.push_back(what + " " + shown(first) + ", not " + shown(second));
}

/// How the settings of `first` differ from those of `second`.
inline std::vector<std::string> setting_differences(const run_context& first,
                                                    const run_context& second) {
  std::vector<std::string> found;
  const io::json ours = io::write(first.settings);
  const io::json theirs = io::write(second.settings);
  for (const auto& [name, value] : ours.get_ref<const io::json::object_t&>()) {
    note_difference(found, "the setting " + name, io::dump(value), io::dump(theirs.at(name)));
  }
  note_difference(found, "the timer setting", first.timer, second.timer);
  note_difference(found, "the options", text::join(first.sweep.options, " "),
                  text::join(second.sweep.options, " "));
  return found;
}

/// Why the sweep that began as `first` cannot go on as `second`. Another card of a model that it
/// has used will do.
inline std::vector<std::string> resume_obstacles(const run_context& first,
                                                 const run_context& second) {
  std::vector<std::string> found = setting_differences(first, second);
  if (first.sweep.program != second.sweep.program) {
    found.emplace_back("a different program (another executable, or another build of it)");
  }
  if (first.sweep.selection != second.sweep.selection) {
    found.push_back("a different selection (of " + std::to_string(first.sweep.cases) + " cases)");
  }
  note_difference(found, "the shard", to_text(first.sweep.shard), to_text(second.sweep.shard));
  bool same_models = first.devices.empty() == second.devices.empty();
  for (const auto& device : second.devices) {
    same_models &= std::ranges::count(first.devices, device.name, &device_info::name) > 0;
  }
  if (!same_models) {
    note_difference(found, "the card model", names_of(first.devices), names_of(second.devices));
  }
  return found;
}

}  // namespace tare::detail
