#include <algorithm>
#include <array>
#include <variant>
#include <vector>

#include "reports/document/shell.h"
#include "reports/html/drawing/canvas.h"
#include "reports/html/embedded.h"
#include "reports/html/pages.h"

namespace scalerace::html {
namespace {

using reports::Align;
using reports::Block;
namespace block = reports::block;

template <class Kind>
bool is(const Block& any) {
  return std::holds_alternative<Kind>(any);
}

const char* tone_class(reports::Tone tone) {
  constexpr std::array kClasses{"", "good", "bad", "warning", "quiet"};
  return kClasses.at(static_cast<size_t>(tone));
}

struct BlockWriter {
  Markup operator()(const block::Verdict& verdict) const {
    return Markup("<p class='verdict {}'>{}</p>", tone_class(verdict.text.tone), verdict.text.text);
  }
  Markup operator()(const block::Heading& heading) const { return Markup("<h3>{}</h3>", heading.text); }
  Markup operator()(const block::Paragraph& paragraph) const {
    return Markup("<p class='{}'>{}</p>", tone_class(paragraph.text.tone), paragraph.text.text);
  }
  Markup operator()(const block::List& list) const {
    Markup items;
    for (const reports::Text& item : list.items)
      items.add("<li class='{}'>{}</li>", tone_class(item.tone), item.text);
    return (list.title.empty() ? Markup() : Markup("<h3>{}</h3>", list.title)).add("<ul>{}</ul>", items);
  }
  Markup operator()(const block::Command& command) const {
    return Markup("<p>{}</p><pre>{}</pre>", command.label, reports::shell_command(command.words));
  }
  // The figures take the place of this, and of a chart made of characters.
  Markup operator()(const block::Mermaid&) const { return {}; }
  Markup operator()(const reports::Table& table) const {
    if (std::ranges::count(table.columns, Align::kFixedWidth, &reports::Column::align) > 0) return {};
    const auto align = [&table](size_t column) {
      return table.columns.at(column).align == Align::kRight ? "right" : "";
    };
    Markup rows;
    if (table.titled) {
      rows.add("<tr>");
      for (size_t column = 0; column < table.columns.size(); ++column) {
        rows.add("<th class='{}'>{}</th>", align(column), table.columns[column].title);
      }
      rows.add("</tr>");
    }
    for (const std::vector<reports::Text>& row : table.rows) {
      rows.add("<tr>");
      for (size_t column = 0; column < row.size(); ++column) {
        rows.add("<td class='{} {}'>{}</td>", align(column), tone_class(row[column].tone), row[column].text);
      }
      rows.add("</tr>");
    }
    return Markup("<div class='scrolls'><table class='{}'>{}</table></div>", table.titled ? "figures" : "",
                  rows);
  }
};

// Of what follows a verdict: whether it qualifies it, as the list of ignored placement rules does.
bool qualifies_verdict(const Block& next) {
  const auto* list = std::get_if<block::List>(&next);
  return is<block::Paragraph>(next) ||
         (list != nullptr && list->items.front().tone == reports::Tone::kWarning);
}

// Every verdict opens the page. Of several, each also stays with its part in the rest of the report.
std::pair<Markup, Markup> split_report(const std::vector<Block>& blocks,
                                       const std::vector<Markup>& beside_verdicts) {
  const bool several = std::ranges::count_if(blocks, is<block::Verdict>) > 1;
  Markup opening;
  Markup rest;
  bool opens = false;
  auto beside = beside_verdicts.begin();
  for (const Block& each : blocks) {
    opens = is<block::Verdict>(each) || (opens && qualifies_verdict(each));
    const Markup markup = std::visit(BlockWriter{}, each);
    if (opens) opening.add(markup);
    if (is<block::Verdict>(each) && beside != beside_verdicts.end()) opening.add(*beside++);
    if (!opens || several) rest.add(markup);
  }
  return {opening, rest};
}

// Without the first violation's heading, causes and sequence diagram, which the figures show.
std::vector<Block> untold_blocks(std::vector<Block> blocks) {
  const auto diagram = std::ranges::find_if(blocks, is<block::Mermaid>);
  if (diagram != blocks.end() && diagram - blocks.begin() >= 2 && is<block::Heading>(diagram[-2]) &&
      is<reports::Table>(diagram[-1]))
    blocks.erase(diagram - 2, diagram);
  return blocks;
}

}  // namespace

Markup excerpt(const reports::Document& report, std::string_view heading) {
  const auto title = std::ranges::find_if(report.blocks, [&](const Block& each) {
    return is<block::Heading>(each) && std::get<block::Heading>(each).text == heading;
  });
  if (title == report.blocks.end()) return {};
  Markup body;
  for (auto next = title + 1; next != report.blocks.end() && next->index() == title[1].index(); ++next) {
    if (is<block::Paragraph>(*next) || is<block::List>(*next)) body.add(std::visit(BlockWriter{}, *next));
  }
  return body.empty() ? body : Markup("<section><h2>{}</h2>{}</section>", heading, body);
}

std::string frame_page(std::string_view command, std::string_view subject, const Markup& figures,
                       const reports::Document& report, const std::vector<std::string>& warnings,
                       const std::vector<Markup>& beside_verdicts) {
  auto [opening, rest] = split_report(untold_blocks(report.blocks), beside_verdicts);
  for (const std::string& warning : warnings) opening.add("<p class='warning'>Warning: {}</p>", warning);
  const Markup title("{} - scalerace {}", subject, command);
  Markup body("{}\n<header><h1>{} <small>scalerace {}</small></h1>{}</header>\n<main>{}\n",
              shape_definitions(), subject, command, opening, figures);
  if (!rest.empty()) body.add("<h2>The report</h2>{}", rest);
  body.add("</main>");
  // The policy forbids every request, whatever the page were to ask for.
  return fmt::format(
      "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>"
      "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'; "
      "script-src 'unsafe-inline'; img-src data:\"><link rel='icon' href='data:,'>"
      "<title>{}</title>\n<style>\n{}</style></head>\n<body>{}\n<script>\n{}</script>\n</body></html>\n",
      title.source(), kStyleSheet, body.source(), kScript);
}

}  // namespace scalerace::html
