#include "import/logs/forms/prefixes.h"

#include "input/text.h"

namespace scalerace::logs {
namespace {

// `[pod/POD/CONTAINER]`, or logcli's `{label="value"}`.
bool take_pod(Entry& entry) {
  const std::string_view text = entry.text;
  size_t end = std::string_view::npos;
  if (text.starts_with("[pod/")) end = text.find(']');
  if (text.starts_with('{') && text.size() > 1 && text[1] != '"' && text[1] != ' ') end = text.find('}');
  if (end == std::string_view::npos) return false;
  entry.pod = text.substr(0, end);
  entry.text.remove_prefix(end + 1);
  return true;
}

bool take_time(Entry& entry) {
  if (entry.text.empty() || !is_digit(entry.text.front())) return false;
  std::string_view rest = entry.text;
  auto stamp = take_dated_stamp(rest);
  if (!stamp) stamp = take_epoch(rest);
  if (!stamp || !(rest.empty() || rest.starts_with(' ') || rest.starts_with('\t') || rest.starts_with('|'))) {
    return false;
  }
  set_stamp(entry, *stamp);
  entry.text = rest;
  return true;
}

}  // namespace

void set_stamp(Entry& entry, Stamp stamp) {
  entry.stamp = entry.stamp ? complete(stamp, *entry.stamp) : stamp;
}

Part take_wrappers(Entry& entry) {
  std::string_view& text = entry.text;
  do {
    skip_blanks(text);
    if (entry.stamp && (take(text, "stderr ") || take(text, "stdout "))) {
      // The blanks after the tag's one are part of the message, which matters where two parts meet.
      if (take(text, "P ")) return Part::kToBeContinued;
      if (take(text, "F ") || take(text, "F")) return Part::kWhole;
    }
  } while (take(text, "|") || take_pod(entry) || take_time(entry));
  return Part::kWhole;
}

bool take_klog_header(Entry& entry) {
  std::string_view rest = entry.text;
  if (!(take(rest, "I") || take(rest, "W") || take(rest, "E") || take(rest, "F"))) return false;
  const auto stamp = take_klog_time(rest);
  const size_t end = rest.find(']');
  if (!stamp || end == std::string_view::npos) return false;
  set_stamp(entry, *stamp);
  entry.text = rest.substr(end + 1);
  take(entry.text, " ");
  skip_blanks(rest);
  entry.pid = take_digits(rest);
  return true;
}

bool find_klog_header(Entry& entry) {
  constexpr size_t kLongestPrefix = 300;
  const std::string_view line = entry.text;
  for (size_t at = 1; at < kLongestPrefix && at + 1 < line.size(); ++at) {
    if (line[at] < 'E' || line[at] > 'W' || !is_digit(line[at + 1])) continue;
    entry.text = line.substr(at);
    if (take_klog_header(entry)) return true;
  }
  entry.text = line;
  return false;
}

}  // namespace scalerace::logs
