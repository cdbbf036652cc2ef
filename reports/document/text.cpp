#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "reports/document/document.h"
#include "reports/document/escape.h"
#include "reports/document/shell.h"

namespace scalerace::reports {
namespace {

constexpr size_t kIndent = 2;
constexpr size_t kColumnGap = 2;
constexpr size_t kNarrowestWrap = 30;

size_t width_of(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(
      text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; }));
}

// Whether the words so far are a command or an option that the next word still belongs to.
bool awaits_more(std::string_view phrase) {
  if (phrase.starts_with("`scalerace") || phrase.starts_with("`--"))
    return std::ranges::count(phrase, '`') == 1;
  if (!phrase.starts_with("--")) return false;
  const size_t space = phrase.find(' ');
  if (space == std::string_view::npos) return std::isalpha(static_cast<unsigned char>(phrase.back())) != 0;
  return phrase[space + 1] == '\'' && std::ranges::count(phrase, '\'') == 1;
}

// The words, with what may be pasted kept as one.
std::vector<std::string> unbroken_phrases(const std::string& text) {
  constexpr size_t kLongestPhrase = 200;  // ends a quotation that is never closed
  std::vector<std::string> phrases;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (!phrases.empty() && phrases.back().size() < kLongestPhrase && awaits_more(phrases.back())) {
      phrases.back() += " " + word;
    } else {
      phrases.push_back(word);
    }
  }
  return phrases;
}

// Breaks at spaces only. A text that fits keeps its spacing.
std::vector<std::string> wrap(const std::string& text, size_t width) {
  if (width_of(text) <= width) return {text};
  std::vector<std::string> lines{""};
  for (const std::string& word : unbroken_phrases(text)) {
    if (!lines.back().empty() && width_of(lines.back()) + 1 + width_of(word) > width) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return lines;
}

std::string_view color_code(Tone tone) {
  switch (tone) {
    case Tone::kGood: return "32";
    case Tone::kBad: return "31";
    case Tone::kWarning: return "33";
    case Tone::kQuiet: return "2";
    default: return "39";
  }
}

class TextRenderer {
 public:
  explicit TextRenderer(const Terminal& terminal) : terminal_(terminal) {}

  std::string render(const Document& document) {
    const Block* previous = nullptr;
    for (const Block& block : document.blocks) {
      if (std::holds_alternative<block::Mermaid>(block)) continue;
      if (previous != nullptr && !follows_closely(*previous, block)) out_ += '\n';
      std::visit(*this, block);
      previous = &block;
    }
    return out_;
  }

  void operator()(const block::Verdict& verdict) { write_wrapped("", 0, verdict.text, true); }
  void operator()(const block::Heading& heading) { write_wrapped("", 0, heading.text, true); }
  void operator()(const block::Paragraph& paragraph) { write_wrapped("", 0, paragraph.text); }
  void operator()(const block::Mermaid&) {}

  void operator()(const block::List& list) {
    if (!list.title.empty()) write_wrapped("", 0, list.title + ":");
    for (const Text& item : list.items) write_wrapped("  - ", kIndent + 2, item);
  }

  // Never wrapped, so that it can be copied.
  void operator()(const block::Command& command) {
    out_ += fmt::format("{}: {}\n", printable(command.label), shell_command(command.words));
  }

  void operator()(const Table& table) {
    std::vector<std::vector<Text>> rows;
    if (table.titled) {
      rows.emplace_back();
      for (const Column& column : table.columns) rows.back().emplace_back(column.title, Tone::kQuiet);
    }
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
    std::vector<size_t> widths(table.columns.size());
    for (std::vector<Text>& row : rows) {
      row.resize(widths.size());
      for (size_t column = 0; column < widths.size(); ++column) {
        row[column].text = printable(row[column].text);
        widths[column] = std::max(widths[column], width_of(row[column].text));
      }
    }
    for (const std::vector<Text>& row : rows) write_row(table, widths, row);
  }

 private:
  static bool follows_closely(const Block& previous, const Block& block) {
    const bool is_prose = std::holds_alternative<block::Paragraph>(block) ||
                          std::holds_alternative<block::List>(block) ||
                          std::holds_alternative<block::Command>(block);
    if (std::holds_alternative<block::Heading>(previous)) return true;
    return is_prose && !std::holds_alternative<Table>(previous);
  }

  std::string painted(const std::string& text, Tone tone, bool bold = false) const {
    if (!terminal_.color || text.empty() || (tone == Tone::kPlain && !bold)) return text;
    return fmt::format("\x1b[{}{}m{}\x1b[0m", bold ? "1;" : "", color_code(tone), text);
  }

  void write_line(std::string line) {
    line.erase(line.find_last_not_of(' ') + 1);
    out_ += as_log_line(std::move(line)) + '\n';
  }

  // `lead`, which is `indent` wide, stands before the first line.
  void write_wrapped(std::string lead, size_t indent, const Text& text, bool bold = false) {
    const size_t room = std::max(terminal_.width - std::min(terminal_.width, indent), kNarrowestWrap);
    for (const std::string& line : wrap(printable(text.text), room)) {
      write_line(lead + painted(line, text.tone, bold));
      lead.assign(indent, ' ');
    }
  }

  void write_row(const Table& table, const std::vector<size_t>& widths, const std::vector<Text>& row) {
    std::string line(kIndent, ' ');
    size_t used = kIndent;
    for (size_t column = 0; column < row.size(); ++column) {
      const Align align = table.columns[column].align;
      if (column + 1 == row.size() && align == Align::kLeft) return write_wrapped(line, used, row[column]);
      const std::string padding(widths[column] - width_of(row[column].text), ' ');
      const std::string cell = painted(row[column].text, row[column].tone);
      line += align == Align::kRight ? padding + cell : cell + padding;
      // A wider gap keeps a figure with the label before it.
      const bool ends_pair = !table.titled && column > 0 && align == Align::kRight && column + 2 < row.size();
      const size_t gap = ends_pair ? 3 * kColumnGap : kColumnGap;
      line.append(gap, ' ');
      used += widths[column] + gap;
    }
    write_line(line);
  }

  Terminal terminal_;
  std::string out_;
};

}  // namespace

std::string to_text(const Document& document, const Terminal& terminal) {
  return TextRenderer(terminal).render(document);
}

}  // namespace scalerace::reports
