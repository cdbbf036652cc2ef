#pragma once

#include <string>
#include <string_view>
#include <vector>

// Users' text, made safe for each place that it is written to. Every one of these starts from
// `printable`, so none lets a control character or a broken byte through.
namespace scalerace::reports {

// One line of valid UTF-8. White space becomes a space; other control characters, those that reorder
// text and the start of a command to a CI system are spelt out as `\x1b` or `\u202e`.
std::string printable(std::string_view text);

std::string escape_markdown(std::string_view text);  // in a paragraph, a list item or a table cell
std::string escape_mermaid(std::string_view text);   // in a message or a note
std::string escape_xml(std::string_view text);       // in XML or HTML, as text or in a quoted attribute
std::string escape_csv(std::string_view text);       // a whole cell, which no spreadsheet takes for a formula

std::string escape_shell(const std::string& word);

// A printable line that GitHub Actions does not take for a command, as it does one that begins with `::`.
std::string as_log_line(std::string line);

}  // namespace scalerace::reports
