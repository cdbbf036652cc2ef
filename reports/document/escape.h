#pragma once

#include <string>
#include <string_view>
#include <vector>

// Users' text, made safe for each place that it is written to. Every one of these starts from
// `printable`, so none lets a control character or a broken byte through.
namespace scalerace::reports {

// One line of valid UTF-8. White space becomes a space; other control characters, and those that reorder
// text, are spelt out as `\x1b` or `\u202e`.
std::string printable(std::string_view text);

std::string escape_markdown(std::string_view text);  // in a paragraph, a list item or a table cell
std::string escape_mermaid(std::string_view text);   // in a message or a note
std::string escape_xml(std::string_view text);       // in XML or HTML, as text or in a quoted attribute
std::string escape_csv(std::string_view text);       // a whole cell, which no spreadsheet takes for a formula

// A command that a shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace scalerace::reports
