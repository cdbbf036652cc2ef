#include "input/suggest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <ranges>

#include "input/text.h"

namespace scalerace {
namespace {

constexpr size_t kLongestQuote = 80;
constexpr size_t kNamesListed = 20;

std::string folded(std::string_view name) {
  std::string letters = lower_case(name.substr(0, kLongestQuote));
  std::erase_if(letters, [](char letter) { return letter == '-' || letter == '_'; });
  return letters;
}

// Insertions, deletions, changes and swaps of neighbours count one each.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> older(to.size() + 1);
  std::vector<size_t> old(older);
  std::vector<size_t> row(older);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= from.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view typed, const NameList& known) {
  if (typed.empty()) return std::nullopt;
  const std::string wanted = folded(typed);
  size_t too_far = std::clamp<size_t>(wanted.size() / 3, 1, 3) + 1;
  std::optional<std::string> best;
  for (const std::string_view name : known) {
    const size_t distance = edit_distance(wanted, folded(name));
    if (distance >= too_far) continue;
    too_far = distance;
    best = name;
  }
  return best;
}

std::optional<std::string> likely_name(std::string_view typed, const NameList& known) {
  std::optional<std::string> best = nearest_name(typed, known);
  if (best) return best;
  constexpr size_t kShortest = 3;
  const std::string wanted = folded(typed);
  for (const std::string_view name : known) {
    const std::string other = folded(name);
    if (std::min(wanted.size(), other.size()) < kShortest) continue;
    if (!wanted.starts_with(other) && other.find(wanted) == std::string::npos) continue;
    if (!best || name.size() < best->size()) best = name;
  }
  return best;
}

std::string suggest_name(std::string_view typed, const NameList& known) {
  if (const auto likely = likely_name(typed, known))
    return fmt::format("Did you mean {}?", backticked(*likely));
  if (known.empty()) return "There are none.";
  std::vector<std::string> listed;
  for (const auto name : known | std::views::take(kNamesListed)) listed.push_back(backticked(name));
  return fmt::format("Use one of: {}{}.", fmt::join(listed, ", "), known.size() > kNamesListed ? ", .." : "");
}

std::string backticked(std::string_view text) {
  size_t length = std::min(text.size(), kLongestQuote);
  const auto continues_character = [](char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; };
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  std::string quoted = "`";
  for (const char letter : text.substr(0, length)) {
    const auto code = static_cast<unsigned char>(letter);
    quoted += std::iscntrl(code) != 0 ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return quoted + (length < text.size() ? "...`" : "`");
}

}  // namespace scalerace
