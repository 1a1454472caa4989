#pragma once

#include <cctype>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

#include <tare/report/bounds/symptoms.hpp>

namespace tare::report::bounds {

/// What bounds a case, and the figures that show why.
struct verdict {
  std::string bound;   ///< starts the sentence: `bound by DRAM, at 91% of its peak`
  std::string advice;  ///< for when no finding has a remedy of its own
  std::vector<finding> findings{};

  /// Adds the first of `suspects` that the kernel shows, up to two findings in all.
  verdict& with(const readings& seen, std::initializer_list<symptom> suspects) {
    constexpr std::size_t most_findings = 2;
    for (const symptom suspect : suspects) {
      const auto found = suspect(seen);
      if (found && findings.size() < most_findings) findings.push_back(*found);
    }
    return *this;
  }

  /// Two sentences: the bound with its figures, and what to change. `subject` names a kernel.
  [[nodiscard]] std::string sentences(const std::string& subject) const {
    const auto capitalised = [](std::string words) {
      words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
      return words;
    };
    std::vector<std::string> shown;
    std::vector<std::string> remedies;
    for (const finding& each : findings) {
      shown.push_back(each.shown);
      if (!each.remedy.empty()) remedies.push_back(each.remedy);
    }
    return (subject.empty() ? capitalised(bound) : subject + " is " + bound) +
           (shown.empty() ? "" : ": " + text::join(shown, ", and ")) + ". " +
           capitalised(remedies.empty() ? advice : text::join(remedies, "; ")) + ".";
  }
};

}  // namespace tare::report::bounds
