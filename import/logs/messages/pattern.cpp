#include "import/logs/messages/pattern.h"

#include <algorithm>
#include <array>

#include "input/text.h"

namespace scalerace::logs {
namespace {

// In the order of Pattern::Slot.
constexpr std::array<std::string_view, 10> kSlotNames{"",     "group",  "name",  "text", "length",
                                                      "size", "before", "count", "min",  "max"};

std::string_view unquoted(std::string_view value) {
  if (value.size() < 2 || value.front() != '"' || value.back() != '"') return value;
  return value.substr(1, value.size() - 2);
}

bool fill_number(std::string_view value, int& number) {
  // No count of nodes or pods is longer, so sums of them stay within an int.
  constexpr size_t kMostDigits = 6;
  number = value_of(value, kMostDigits);
  return number >= 0;
}

}  // namespace

Pattern::Pattern(std::string_view form) : prefix_(form.substr(0, form.find('<'))) {
  offer_key(prefix_);
  form.remove_prefix(prefix_.size());
  while (take(form, "<")) {
    const std::string_view name = form.substr(0, form.find('>'));
    form.remove_prefix(name.size() + 1);
    const auto slot = static_cast<Slot>(std::ranges::find(kSlotNames, name) - kSlotNames.begin());
    pieces_.push_back({slot, form.substr(0, form.find('<'))});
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
  for (const auto& [slot, then] : pieces_) {
    size_t length = 0;
    if (slot >= Slot::kSize) {
      std::string_view rest = message;
      length = take_digits(rest).size();
    } else if (slot == Slot::kSkip || slot == Slot::kText) {
      length = then.empty() ? message.size() : message.find(then);
    } else {
      length = std::min(message.find(' '), message.size());
      if (!then.empty()) length = message.substr(0, length + then.size()).find(then);
    }
    if (length == std::string_view::npos || !message.substr(length).starts_with(then)) return false;
    if (!fill(slot, message.substr(0, length), captures)) return false;
    message.remove_prefix(length + then.size());
    captures.open_ended = message.empty() && then.empty() && slot != Slot::kText;
  }
  captures.rest = message;
  return true;
}

bool Pattern::fill(Slot slot, std::string_view value, Captures& captures) {
  switch (slot) {
    case Slot::kSkip: return true;
    case Slot::kGroup: captures.group = unquoted(value); return !captures.group.empty();
    case Slot::kName: captures.name = unquoted(value); return !captures.name.empty();
    case Slot::kText: captures.text = unquoted(value); return true;
    case Slot::kLength: captures.length = parse_duration(value).value_or(0s); return true;
    case Slot::kSize: return fill_number(value, captures.size);
    case Slot::kBefore: return fill_number(value, captures.before);
    case Slot::kCount: return fill_number(value, captures.count);
    case Slot::kMin: return fill_number(value, captures.min);
    case Slot::kMax: return fill_number(value, captures.max);
  }
  return false;
}

}  // namespace scalerace::logs
