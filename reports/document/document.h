#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace scalerace::reports {

enum class Tone { kPlain, kGood, kBad, kWarning, kQuiet };

// Plain text. A renderer escapes it, so it may be anything that a user wrote.
struct Text {
  Text(std::string words = {}, Tone how = Tone::kPlain) : text(std::move(words)), tone(how) {}
  Text(const char* words) : text(words) {}

  std::string text;
  Tone tone = Tone::kPlain;
};

enum class Align { kLeft, kRight, kFixedWidth };  // the last is for drawings made of characters

struct Column {
  std::string title;
  Align align = Align::kLeft;
};

// In a terminal the last column wraps, and the titles are left out if `titled` is false.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Text>> rows{};
  bool titled = true;
};

namespace block {

struct Verdict {
  Text text;
};
struct Heading {
  std::string text;
};
struct Paragraph {
  Text text;
};
// In Markdown a long one is folded away under its title.
struct List {
  std::string title;
  std::vector<Text> items;
};
struct Command {
  std::string label;
  std::vector<std::string> words;
};
// Left out in a terminal.
struct Mermaid {
  std::string source;
};

}  // namespace block

using Block = std::variant<block::Verdict, block::Heading, block::Paragraph, block::List, block::Command,
                           block::Mermaid, Table>;

// A report, written once and rendered for a terminal or as Markdown.
struct Document {
  std::vector<Block> blocks;
  bool fits_a_comment = true;  // as Markdown it is shortened to what a comment on GitHub holds

  void verdict(std::string text, Tone tone) { blocks.emplace_back(block::Verdict{{std::move(text), tone}}); }
  void heading(std::string text) { blocks.emplace_back(block::Heading{std::move(text)}); }
  void paragraph(Text text) { blocks.emplace_back(block::Paragraph{std::move(text)}); }
  void warning(std::string text) { paragraph({std::move(text), Tone::kWarning}); }
  void command(std::string label, std::vector<std::string> words) {
    blocks.emplace_back(block::Command{std::move(label), std::move(words)});
  }
  // These three add nothing if they are empty. A list's title may be.
  void list(std::string title, std::vector<Text> items) {
    if (!items.empty()) blocks.emplace_back(block::List{std::move(title), std::move(items)});
  }
  void table(Table content) {
    if (!content.rows.empty()) blocks.emplace_back(std::move(content));
  }
  void mermaid(std::string source) {
    if (!source.empty()) blocks.emplace_back(block::Mermaid{std::move(source)});
  }
};

struct Terminal {
  size_t width = 110;
  bool color = false;
};

std::string to_text(const Document& document, const Terminal& terminal = {});
std::string to_markdown(const Document& document);

}  // namespace scalerace::reports
