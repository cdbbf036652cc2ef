#include "import/logs/forms/plain_text.h"

#include "input/text.h"

namespace scalerace::logs {
namespace {

constexpr std::string_view kEscape = "\x1b[";
constexpr std::string_view kNoBreakSpace = "\u00a0";

// A colour, or the clearing of the line's rest that grep puts behind one.
bool take_colour(std::string_view& text) {
  std::string_view rest = text;
  if (!take(rest, kEscape)) return false;
  take_any_of(rest, "0123456789;");
  if (!take(rest, "m") && !take(rest, "K")) return false;
  text = rest;
  return true;
}

}  // namespace

std::string_view plain_text(std::string_view text, std::string& room) {
  if (!contains(text, kNoBreakSpace) && !contains(text, kEscape)) return text;
  room.clear();
  while (!text.empty()) {
    if (take(text, kNoBreakSpace)) {
      room += ' ';
    } else if (!take_colour(text)) {
      room += text.front();
      text.remove_prefix(1);
    }
  }
  return room;
}

bool has_unplain_escape(std::string_view json) {
  return contains(json, "\\u00") && contains_any(json, {"\\u00a0", "\\u00A0", "\\u001b", "\\u001B"});
}

}  // namespace scalerace::logs
