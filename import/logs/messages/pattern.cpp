#include "import/logs/messages/pattern.h"

#include <algorithm>
#include <array>

#include "input/text.h"
#include "sim/ensure.h"

namespace scalerace::logs {
namespace {

std::string_view unquoted(std::string_view value) {
  if (value.size() < 2 || value.front() != '"' || value.back() != '"') return value;
  return value.substr(1, value.size() - 2);
}

}  // namespace

Pattern::Piece Pattern::piece_named(std::string_view name) {
  static constexpr auto kPieces = std::to_array<std::pair<std::string_view, Piece>>({
      {"", {Slot::kSkip}},
      {"group", {Slot::kGroup}},
      {"name", {Slot::kName}},
      {"text", {Slot::kText}},
      {"length", {Slot::kLength}},
      {"size", {Slot::kNumber, &Figures::size}},
      {"before", {Slot::kNumber, &Figures::before}},
      {"count", {Slot::kNumber, &Figures::count}},
      {"min", {Slot::kNumber, &Figures::min}},
      {"max", {Slot::kNumber, &Figures::max}},
  });
  const auto* found = std::ranges::find(kPieces, name, &std::pair<std::string_view, Piece>::first);
  ensure(found != kPieces.end(), "a message has only known slots");
  return found->second;
}

Pattern::Pattern(std::string_view form) : prefix_(form.substr(0, form.find('<'))) {
  offer_key(prefix_);
  form.remove_prefix(prefix_.size());
  while (take(form, "<")) {
    const std::string_view name = form.substr(0, form.find('>'));
    form.remove_prefix(name.size() + 1);
    pieces_.emplace_back(piece_named(name)).then = form.substr(0, form.find('<'));
    form.remove_prefix(pieces_.back().then.size());
    offer_key(pieces_.back().then);
  }
}

void Pattern::offer_key(std::string_view words) {
  while (!words.empty()) {
    const std::string_view run = words.substr(0, words.find_first_of("\"/>'=&"));
    if (run.size() > key_.size()) key_ = run;
    words.remove_prefix(std::min(run.size() + 1, words.size()));
  }
}

bool Pattern::match(std::string_view message, Captures& captures) const {
  if (!take(message, prefix_)) return false;
  captures = {};
  for (const auto& [slot, number, then] : pieces_) {
    size_t length = 0;
    if (slot == Slot::kNumber) {
      std::string_view rest = message;
      length = take_digits(rest).size();
    } else if (slot == Slot::kSkip || slot == Slot::kText) {
      length = then.empty() ? message.size() : message.find(then);
    } else {
      length = std::min(message.find(' '), message.size());
      if (!then.empty()) length = message.substr(0, length + then.size()).find(then);
    }
    if (length == std::string_view::npos || !message.substr(length).starts_with(then)) return false;
    if (!fill(slot, number, message.substr(0, length), captures)) return false;
    message.remove_prefix(length + then.size());
    captures.open_ended = message.empty() && then.empty() && slot != Slot::kText;
  }
  captures.rest = message;
  return true;
}

bool Pattern::fill(Slot slot, int Figures::* number, std::string_view value, Captures& captures) {
  // No count of nodes or pods is longer, so sums of them stay within an int.
  constexpr size_t kMostDigits = 6;
  switch (slot) {
    case Slot::kSkip: return true;
    case Slot::kGroup: captures.group = unquoted(value); return !captures.group.empty();
    case Slot::kName: captures.name = unquoted(value); return !captures.name.empty();
    case Slot::kText: captures.text = unquoted(value); return true;
    case Slot::kLength: captures.length = parse_duration(value).value_or(0s); return true;
    case Slot::kNumber: captures.*number = value_of(value, kMostDigits); return captures.*number >= 0;
  }
  return false;
}

}  // namespace scalerace::logs
