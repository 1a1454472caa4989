#pragma once

// The winners of a search as a C++ header: for each workload, an array with a row for each problem,
// and the best single choice.

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <tare/report/winners.hpp>

namespace tare::report {

namespace detail {

/// Makes identifiers that are valid and distinct.
class identifiers {
 public:
  std::string of(const std::string& name) {
    std::string made;
    for (const char letter : name) {
      const bool plain =
          (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
      if (plain) made += letter;
      if (!plain && !made.empty() && made.back() != '_') made += '_';
    }
    if (made.empty() || made.front() <= '9') made.insert(0, "the_");
    const std::string stem = made;
    for (int number = 2; is_reserved(made) || !taken_.insert(made).second; ++number) {
      made = is_reserved(made) ? stem + "_" : stem + std::to_string(number);
    }
    return made;
  }

 private:
  static bool is_reserved(const std::string& word) {
    constexpr std::string_view words =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t "
        "char16_t char32_t class co_await co_return co_yield compl concept const const_cast "
        "consteval constexpr constinit continue decltype default delete do double dynamic_cast "
        "else "
        "enum explicit export extern false float for friend goto if inline int linux long mutable "
        "namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
        "register reinterpret_cast requires return short signed sizeof static static_assert "
        "static_cast std struct switch template this thread_local throw true try typedef typeid "
        "typename union unix unsigned using virtual void volatile wchar_t while xor xor_eq ";
    return words.find(" " + word + " ") != std::string_view::npos;
  }

  std::set<std::string> taken_;
};

/// Any byte that is not plain is written in octal, so a name can neither end it nor make a
/// trigraph.
inline std::string string_literal(std::string_view content) {
  std::string literal = "\"";
  for (const char letter : content) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x20 && byte < 0x7f && letter != '"' && letter != '\\' && letter != '?') {
      literal += letter;
      continue;
    }
    literal += '\\';
    for (const unsigned shift : {6U, 3U, 0U})
      literal += static_cast<char>('0' + ((byte >> shift) & 7U));
  }
  return literal + '"';
}

/// One axis, as a member of a row.
struct code_member {
  std::string axis;
  std::size_t kind = 0;   ///< of `axis_value`'s alternatives, the last that any row has
  bool optional = false;  ///< some row leaves it unset

  [[nodiscard]] std::string type() const {
    const std::string plain =
        std::array{"bool", "long long", "double", "std::string_view"}.at(kind);
    return optional ? "std::optional<" + plain + ">" : plain;
  }

  [[nodiscard]] std::string literal(const case_result& result) const {
    const axis_value* value = find_axis(result.axes, axis);
    if (value == nullptr) return "std::nullopt";
    if (kind == 3) return string_literal(to_text(*value));
    const std::string digits = to_text(*value);
    const bool whole = digits.find_first_of(".e") == std::string::npos;
    return kind == 2 && whole ? digits + ".0" : digits;
  }
};

inline std::vector<code_member> members_of(const case_list& rows) {
  std::vector<code_member> members;
  for (const std::string& name : names_in(rows, &case_result::axes)) {
    code_member& member = members.emplace_back(code_member{name});
    for (const case_result* row : rows) {
      const axis_value* value = find_axis(row->axes, name);
      member.optional = member.optional || value == nullptr;
      if (value != nullptr) member.kind = std::max(member.kind, value->index());
    }
  }
  return members;
}

/// A struct with these members, and the start of an array of it.
inline std::string array_head(const std::string& type, const std::string& array,
                              const std::vector<code_member>& members, const char* last) {
  identifiers names;
  std::string code = "struct " + type + " {\n";
  const std::string memory = names.of("memory");
  names.of(last);
  for (const code_member& each : members)
    code += "  " + each.type() + " " + names.of(each.axis) + ";\n";
  return code + "  std::string_view " + memory + ";\n  double " + last + ";\n};\n" +
         "inline constexpr " + type + " " + array + "[] = {\n";
}

inline std::string array_row(const case_result& row, const std::vector<code_member>& members,
                             double last) {
  std::string code = "    {";
  for (const code_member& each : members) code += each.literal(row) + ", ";
  return code + string_literal(row.memory) + ", " + text::significant(last, 4) + "},\n";
}

inline std::string workload_code(const case_list& cases, const std::string& space) {
  const case_list winners = winners_among(cases);
  if (winners.empty()) return "";
  std::vector<code_member> members = members_of(winners);
  std::string code = "\nnamespace tuned::" + space +
                     " {\n\n// The fastest variant of each problem.\n" +
                     array_head("winner", "winners", members, "seconds");
  for (const case_result* each : winners) code += array_row(*each, members, each->kernel->median);
  code += "};\n";

  std::vector<case_result> choices;
  std::vector<double> losses;
  for (const case_group& policy : by_workload_and_policy(cases)) {
    const single_choice best = best_single_choice(policy.cases);
    if (best.cases.empty()) continue;
    std::erase_if(choices.emplace_back(*best.cases.front()).axes,
                  [](const auto& axis) { return !axis.tuning; });
    losses.push_back(std::ranges::max(best.losses));
  }
  if (!choices.empty()) {
    case_list rows;
    for (const case_result& each : choices) rows.push_back(&each);
    members = members_of(rows);
    code +=
        "\n// For each policy, the best variant for all of those, and the most that it loses.\n" +
        array_head("choice", "single_choices", members, "worst_loss");
    for (std::size_t at = 0; at < rows.size(); ++at)
      code += array_row(*rows[at], members, losses[at]);
    code += "};\n";
  }
  return code + "\n}  // namespace tuned::" + space + "\n";
}

}  // namespace detail

inline std::string winners_code(const results& run) {
  std::string code =
      "// Written by tare tune.\n\n#pragma once\n\n#include <optional>\n#include <string_view>\n";
  detail::identifiers spaces;
  for (const case_group& workload : group_by(all_cases(run), &case_result::workload)) {
    std::string own = detail::workload_code(workload.cases, spaces.of(workload.key));
    const device_info* card = device_of(run, *workload.cases.front());
    if (!own.empty() && card != nullptr) {
      own.insert(own.find("// The fastest"), "inline constexpr std::string_view card = " +
                                                 detail::string_literal(card->name) + ";\n\n");
    }
    code += own;
  }
  return code;
}

}  // namespace tare::report
