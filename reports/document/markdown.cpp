#include <fmt/format.h>

#include "reports/document/document.h"
#include "reports/document/escape.h"
#include "reports/document/shell.h"

namespace scalerace::reports {
namespace {

constexpr size_t kLongestOpenList = 5;
// GitHub counts characters, and a text has no more of those than bytes.
constexpr size_t kCommentBytes = 65'536;
constexpr size_t kShortBlockBytes = 8'000;
constexpr std::string_view kShortened =
    "\nThis report is shortened to fit in a comment. `--format text` prints all of it.\n";

std::string markdown_text(const Text& text) {
  std::string escaped = escape_markdown(text.text);
  escaped.erase(escaped.find_last_not_of(' ') + 1);
  return text.tone == Tone::kBad && !escaped.empty() ? "**" + escaped + "**" : escaped;
}

std::string markdown_cell(const Text& text, Align align) {
  const bool is_drawing =
      align == Align::kFixedWidth && !text.text.empty() && text.text.find_first_of("`|") == std::string::npos;
  return is_drawing ? "`" + printable(text.text) + "`" : markdown_text(text);
}

struct MarkdownRenderer {
  size_t room = std::string::npos;  // for each list, table and command

  std::string operator()(const block::Verdict& verdict) const {
    return "## " + escape_markdown(verdict.text.text) + "\n";
  }
  std::string operator()(const block::Heading& heading) const {
    return "### " + escape_markdown(heading.text) + "\n";
  }
  std::string operator()(const block::Paragraph& paragraph) const {
    return markdown_text(paragraph.text) + "\n";
  }

  std::string operator()(const block::List& list) const {
    std::string items;
    size_t shown = 0;
    while (shown < list.items.size() && items.size() < room)
      items += "- " + markdown_text(list.items[shown++]) + "\n";
    if (shown < list.items.size()) items += fmt::format("- and {} more\n", list.items.size() - shown);
    if (list.title.empty()) return items;
    if (list.items.size() <= kLongestOpenList) return escape_markdown(list.title) + ":\n\n" + items;
    return fmt::format("<details><summary>{} ({})</summary>\n\n{}\n</details>\n", escape_xml(list.title),
                       list.items.size(), items);
  }

  // A fence ends only at a line of its own, and the command is one line that begins with a word.
  std::string operator()(const block::Command& command) const {
    const std::string line = shell_command(command.words);
    if (line.size() > room) return escape_markdown(command.label) + ": see `--format text`.\n";
    return fmt::format("{}:\n\n```sh\n{}\n```\n", escape_markdown(command.label), line);
  }
  std::string operator()(const block::Mermaid& diagram) const {
    return "```mermaid\n" + diagram.source + "```\n";
  }

  std::string operator()(const Table& table) const {
    std::string text = "|";
    std::string rule = "|";
    for (const Column& column : table.columns) {
      text += " " + markdown_cell(column.title, column.align) + " |";
      rule += column.align == Align::kRight ? "--:|" : "---|";
    }
    text += "\n" + rule + "\n";
    for (size_t index = 0; index < table.rows.size(); ++index) {
      if (text.size() > room) return text + fmt::format("| and {} more |\n", table.rows.size() - index);
      const std::vector<Text>& row = table.rows[index];
      text += "|";
      for (size_t column = 0; column < table.columns.size(); ++column) {
        text +=
            " " + (column < row.size() ? markdown_cell(row[column], table.columns[column].align) : "") + " |";
      }
      text += "\n";
    }
    return text;
  }
};

// A block that no longer fits is left out whole, so that no fence or tag stays open.
std::string render_blocks(const Document& document, const MarkdownRenderer& renderer, size_t most_bytes) {
  std::string text;
  for (const Block& block : document.blocks) {
    const std::string rendered = (text.empty() ? "" : "\n") + std::visit(renderer, block);
    if (text.size() + rendered.size() <= most_bytes) text += rendered;
  }
  return text;
}

}  // namespace

std::string to_markdown(const Document& document) {
  std::string whole = render_blocks(document, {}, std::string::npos);
  if (whole.size() <= kCommentBytes || !document.fits_a_comment) return whole;
  return render_blocks(document, {kShortBlockBytes}, kCommentBytes - kShortened.size()).append(kShortened);
}

}  // namespace scalerace::reports
