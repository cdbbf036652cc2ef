#include <fmt/format.h>

#include "reports/document/document.h"
#include "reports/document/escape.h"
#include "reports/document/shell.h"

namespace scalerace::reports {
namespace {

constexpr size_t kLongestOpenList = 5;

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
    for (const Text& item : list.items) items += "- " + markdown_text(item) + "\n";
    if (list.title.empty()) return items;
    if (list.items.size() <= kLongestOpenList) return escape_markdown(list.title) + ":\n\n" + items;
    return fmt::format("<details><summary>{} ({})</summary>\n\n{}\n</details>\n", escape_xml(list.title),
                       list.items.size(), items);
  }

  // A fence ends only at a line of its own, and the command is one line that begins with a word.
  std::string operator()(const block::Command& command) const {
    return fmt::format("{}:\n\n```sh\n{}\n```\n", escape_markdown(command.label),
                       shell_command(command.words));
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
    for (const std::vector<Text>& row : table.rows) {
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

}  // namespace

std::string to_markdown(const Document& document) {
  std::string text;
  for (const Block& block : document.blocks)
    text += (text.empty() ? "" : "\n") + std::visit(MarkdownRenderer(), block);
  return text;
}

}  // namespace scalerace::reports
