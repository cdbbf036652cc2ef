#include "reports/document/escape.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/nowide/utf/utf.hpp>
#include <cctype>

#include "input/words.h"

namespace scalerace::reports {
namespace {

bool is_control(uint32_t point) { return point < 0x20 || (point >= 0x7f && point < 0xa0); }

// Line separators, the marks that reorder text, and the two that XML forbids.
bool is_deceptive(uint32_t point) {
  return (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069) || point == 0xfffe ||
         point == 0xffff;
}

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

bool is_alphanumeric_or(char letter, std::string_view others) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || is_one_of(letter, others);
}

// `replace` gives what stands for one byte.
template <class Replace>
std::string rewrite(std::string_view text, Replace replace) {
  std::string written;
  for (const char letter : text) written += replace(letter);
  return written;
}

}  // namespace

std::string printable(std::string_view text) {
  namespace utf = boost::nowide::utf;
  std::string line;
  for (auto next = text.begin(); next != text.end();) {
    const auto first = next;
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (point == utf::illegal || point == utf::incomplete) {
      next = first + 1;
      line += fmt::format("\\x{:02x}", static_cast<unsigned char>(*first));
    } else if (point == '\n' || point == '\r' || point == '\t') {
      line += ' ';
    } else if (is_control(point) || begins_ci_command({first, text.end()})) {
      line += fmt::format("\\x{:02x}", point);
    } else if (is_deceptive(point)) {
      line += fmt::format("\\u{:04x}", point);
    } else {
      line.append(first, next);
    }
  }
  return line;
}

std::string escape_markdown(std::string_view text) {
  std::string line = rewrite(printable(text), [](char letter) -> std::string {
    if (letter == '<') return "&lt;";
    if (letter == '&') return "&amp;";
    if (letter == '@') return "@&#8203;";  // or a pull-request comment would notify whoever has that name
    return is_one_of(letter, "\\`*_[]|~$") ? std::string{'\\', letter} : std::string{letter};
  });
  // What would begin a heading, a quotation, a list, a block of code or a command to GitHub Actions.
  line.erase(0, line.find_first_not_of(' '));
  const size_t mark = std::min(line.find_first_not_of("0123456789"), line.size());
  const std::string_view rest = std::string_view(line).substr(mark);
  const bool begins_block = mark == 0 ? rest.starts_with('#') || rest.starts_with('>') ||
                                            rest.starts_with("- ") || rest.starts_with("--") ||
                                            rest.starts_with("::") || rest.starts_with("+ ")
                                      : rest.starts_with(". ") || rest.starts_with(") ");
  if (begins_block) line.insert(mark, "\\");
  return line;
}

std::string escape_mermaid(std::string_view text) {
  return rewrite(printable(text), [](char letter) {
    const bool plain =
        is_alphanumeric_or(letter, " .,:-()/'_=+") || static_cast<unsigned char>(letter) >= 0x80;
    return plain ? std::string{letter} : fmt::format("#{};", static_cast<int>(letter));
  });
}

std::string escape_xml(std::string_view text) {
  return rewrite(printable(text), [](char letter) -> std::string {
    switch (letter) {
      case '<': return "&lt;";
      case '>': return "&gt;";
      case '&': return "&amp;";
      case '"': return "&quot;";
      case '\'': return "&#39;";
      default: return {letter};
    }
  });
}

std::string escape_csv(std::string_view text) {
  std::string cell = printable(text);
  const size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && is_one_of(cell[first], "=+-@:")) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

std::string escape_shell(const std::string& word) {
  const auto is_plain = [](char letter) { return is_alphanumeric_or(letter, "+,-./:=@_%"); };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  if (printable(word) == word) return "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
  const auto spell = [&](char letter) {
    return is_plain(letter) ? std::string{letter}
                            : fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
  };
  return "$'" + rewrite(word, spell) + "'";
}

std::string as_log_line(std::string line) {
  const size_t first = line.find_first_not_of(' ');
  if (first != std::string::npos && line.compare(first, 2, "::") == 0) line.replace(first, 1, "\\x3a");
  return line;
}

}  // namespace scalerace::reports
