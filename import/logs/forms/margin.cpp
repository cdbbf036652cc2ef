#include "import/logs/forms/margin.h"

#include <algorithm>
#include <set>
#include <vector>

#include "import/logs/forms/log_stream.h"
#include "import/logs/forms/prefixes.h"
#include "input/text.h"

namespace scalerace::logs {
namespace {

constexpr size_t kNarrowestScreen = 40;
constexpr size_t kWidestScreen = 400;
// A terminal drops the blanks at the end of a row.
constexpr size_t kMostDropped = 2;

size_t columns_of(std::string_view line) {
  const auto begins_letter = [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U; };
  return static_cast<size_t>(std::ranges::count_if(line, begins_letter));
}

// Empty if a line is too wide for a screen.
std::vector<std::string> first_rows(std::string_view text) {
  constexpr size_t kMostRows = 2000;
  std::vector<std::string> rows;
  for (std::string room; !text.empty() && rows.size() < kMostRows;) {
    auto [line, rest] = cut(text, '\n');
    text = rest;
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (columns_of(rows.emplace_back(plain_text(line, room))) > kWidestScreen) return {};
  }
  return rows;
}

// Such as `I0000 00:00`, `0000-00-00T` or `[pod/`.
std::string shape_of(std::string_view line) {
  std::string shape(line.substr(0, 11));
  std::ranges::replace_if(shape, is_digit, '0');
  if (shape.size() > 1 && contains("IWEF", shape.substr(0, 1)) && shape[1] == '0') shape[0] = 'I';
  return shape.starts_with('0') || shape.starts_with("I0") ? shape : shape.substr(0, 5);
}

bool looks_like_entry(std::string_view line) {
  Entry entry{.text = line};
  take_wrappers(entry);
  return take_klog_header(entry) || entry.stamp || !entry.pod.empty() || entry.text.starts_with("{\"");
}

// Different messages do not end in one column by chance.
bool ends_many_messages(const std::vector<std::string>& rows, size_t width) {
  constexpr size_t kEnough = 3;
  std::set<std::string> messages;
  for (const std::string& row : rows) {
    if (Entry entry{.text = row}; row.size() >= width && take_klog_header(entry))
      messages.insert(shape_of(entry.text));
  }
  return messages.size() >= kEnough;
}

}  // namespace

Margin::Margin(std::string_view beginning) {
  const std::vector<std::string> rows = first_rows(beginning);
  const auto first = std::ranges::find_if(rows, looks_like_entry);
  if (first == rows.end()) return;
  entry_shape_ = shape_of(*first);
  for (auto row = first; row != rows.end(); ++row) width_ = std::max(width_, columns_of(*row));
  if (width_ < kNarrowestScreen) return;
  int others = 0;
  int continued = 0;
  int full = 0;
  int after_blank = 0;
  for (auto row = first + 1; row != rows.end(); ++row) {
    const std::string& before = row[-1];
    others += row->empty() || begins_entry(*row) ? 0 : 1;
    if (!continues(before, *row)) continue;
    ++continued;
    full += before.size() + kMostDropped >= width_ ? 1 : 0;
    after_blank += before.ends_with(' ') ? 1 : 0;
  }
  // Most other lines then follow a full row, which those of a message of several lines seldom do.
  wraps_ = continued >= 2 && 2 * continued > others;
  cuts_ = !wraps_ && ends_many_messages(rows, width_);
  if (10 * full >= 9 * continued) {
    break_ = Break::kAnywhere;
  } else if (2 * after_blank > continued) {
    break_ = Break::kAfterBlank;
  }
}

bool Margin::begins_entry(std::string_view line) const {
  const std::string shape = shape_of(line);
  return shape == entry_shape_ || shape == "I0000 00:00";
}

bool Margin::continues(std::string_view before, std::string_view line) const {
  if (line.empty() || line.starts_with('\t') || begins_entry(line)) return false;
  if (break_ == Break::kAnywhere) return before.size() + kMostDropped >= width_;
  // The next word did not fit.
  return before.size() + cut(line, ' ').first.size() + 1 >= width_;
}

size_t Margin::blanks_between(std::string_view before, std::string_view line) const {
  if (break_ == Break::kAnywhere) return width_ - std::min(before.size(), width_);
  const bool splits_long_word =
      before.size() >= width_ && after_last(before, ' ').size() + cut(line, ' ').first.size() > width_;
  // Some programs also break a name at its hyphens. No message has a word that ends in one, but for
  // `nodes:-`.
  const bool splits_name = (before.ends_with('-') && !before.ends_with(":-") && !before.ends_with(" -")) ||
                           (line.starts_with("--") && !before.ends_with(':'));
  return break_ == Break::kAfterBlank || splits_long_word || splits_name ? 0 : 1;
}

}  // namespace scalerace::logs
