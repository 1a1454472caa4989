#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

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

/// A digest of a file's bytes.
inline std::string file_digest(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(std::size_t{1} << 16U);
  digest sum;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    sum.add({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  return sum.text();
}

}  // namespace tare::detail
