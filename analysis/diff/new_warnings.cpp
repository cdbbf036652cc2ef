#include "analysis/diff/new_warnings.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <sstream>

namespace scalerace {
namespace {

// `base/web.yaml:12:` gives `web.yaml:`.
std::string without_side(std::string word, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (!word.starts_with(path) || word.find_first_of("/.") == std::string::npos) continue;
    word.erase(0, word.find_first_not_of('/', path.size()));
    if (const size_t colon = word.find(':'); colon != std::string::npos) {
      const size_t last_digit = word.find_last_of("0123456789");
      if (last_digit != std::string::npos && last_digit > colon) word.erase(colon, last_digit + 1 - colon);
    }
    break;
  }
  return word;
}

// A warning is a sentence, maybe after its subjects: `a, b and 3 more: sentence`.
struct WarningParts {
  std::set<std::string> named;
  size_t unnamed = 0;
  std::string sentence;

  bool covers(const WarningParts& other) const {
    if (unnamed == 0) return other.unnamed == 0 && std::ranges::includes(named, other.named);
    return named.size() + unnamed >= other.named.size() + other.unnamed;
  }
};

WarningParts parts_of(const std::string& warning, const std::vector<std::string>& paths) {
  WarningParts parts;
  bool in_subjects = warning.find(": ") != std::string::npos;
  std::istringstream words(warning);
  std::string previous;
  for (std::string word; words >> word; previous = word) {
    word = without_side(word, paths);
    if (!in_subjects) {
      parts.sentence += word + " ";
    } else if (word == "more:") {
      std::from_chars(previous.data(), previous.data() + previous.size(), parts.unnamed);
      parts.named.erase(previous);
    } else if (word != "and") {
      parts.named.insert(word.substr(0, word.find_last_not_of(",:") + 1));
    }
    if (word.ends_with(':')) in_subjects = false;
  }
  return parts;
}

}  // namespace

std::vector<std::string> new_warnings(const SideWarnings& base, const SideWarnings& head) {
  std::map<std::string, std::vector<WarningParts>> known;
  for (const std::string& warning : base.warnings) {
    const WarningParts parts = parts_of(warning, base.paths);
    known[parts.sentence].push_back(parts);
  }
  std::vector<std::string> added;
  for (const std::string& warning : head.warnings) {
    const WarningParts parts = parts_of(warning, head.paths);
    const auto covers = [&](const WarningParts& old) { return old.covers(parts); };
    if (std::ranges::none_of(known[parts.sentence], covers)) added.push_back(warning);
  }
  return added;
}

}  // namespace scalerace
