#include "import/logs/forms/log_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "input/input_file.h"
#include "input/limits.h"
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

// The buffer is left uninitialised, so that a small file touches little of it.
LogStream::LogStream(const std::string& path)
    : text_(open_log(path, was_cut_)),
      name_(display_name(path)),
      buffer_(std::make_unique_for_overwrite<char[]>(limits::kLineBytes)),
      counted_(buffer_.get()) {
  setg(buffer_.get(), buffer_.get(), buffer_.get());
  refill();
  ends_lines_with_return_ = !contains(ahead(), "\n") && contains(ahead(), "\r");
  if (ends_lines_with_return_) std::replace(gptr(), egptr(), '\r', '\n');
}

// Keeps what is not read yet. False if nothing could be added to it.
bool LogStream::refill() {
  enforce_limits_before_entry(line() - 1);
  bytes_before_buffer_ = position();
  const size_t kept = ahead().size();
  std::memmove(buffer_.get(), gptr(), kept);
  const size_t added = text_.read({buffer_.get() + kept, limits::kLineBytes - kept});
  setg(buffer_.get(), buffer_.get(), buffer_.get() + kept + added);
  if (ends_lines_with_return_) std::replace(gptr(), egptr(), '\r', '\n');
  counted_ = gptr();
  return added > 0;
}

void LogStream::note_entry() {
  if (!last_entry_) enforce_limits_before_entry(line() - 1);
  last_entry_ = position();
}

void LogStream::enforce_limits_before_entry(int64_t whole_lines) const {
  const bool too_many_lines = whole_lines > limits::kLogGapLines;
  if (last_entry_ || (!too_many_lines && position() <= limits::kLogGapBytes)) return;
  throw NotALog({name_},
                "the text without a log entry is above the limit of " +
                    (too_many_lines ? fmt::format("{} lines", limits::kLogGapLines)
                                    : fmt::format("{} MiB", limits::kLogGapBytes / limits::kMebibyte)),
                "Check that this is a controller's log, and cut off what comes before its first entry.");
}

bool LogStream::is_far_from_entry() const {
  return last_entry_ && position() - *last_entry_ > limits::kLogGapBytes;
}

LogStream::int_type LogStream::underflow() {
  return !is_far_from_entry() && refill() ? traits_type::to_int_type(*gptr()) : traits_type::eof();
}

int64_t LogStream::line() {
  for (const char* end = gptr(); counted_ != end;) {
    if (!in_line_) ++line_;
    const void* newline = std::memchr(counted_, '\n', static_cast<size_t>(end - counted_));
    in_line_ = newline == nullptr;
    counted_ = in_line_ ? end : static_cast<const char*>(newline) + 1;
  }
  return line_;
}

std::optional<RawLine> LogStream::next_line() {
  if (!last_entry_) enforce_limits_before_entry(line());
  size_t length = ahead().find('\n');
  while (length == std::string_view::npos) {
    if (ahead().size() == limits::kLineBytes) return skip_long_line();
    if (!refill()) break;
    length = ahead().find('\n');
  }
  if (ahead().empty()) return std::nullopt;
  RawLine raw{ahead().substr(0, length), length != std::string_view::npos};
  gbump(static_cast<int>(raw.text.size()) + (raw.ended ? 1 : 0));
  while (raw.text.ends_with('\r')) raw.text.remove_suffix(1);
  raw.text = plain_text(raw.text, rewritten_);
  return raw;
}

RawLine LogStream::skip_long_line() {
  constexpr size_t kShown = 256;
  rewritten_ = ahead().substr(0, kShown);
  do {
    const size_t length = ahead().find('\n');
    gbump(static_cast<int>(length == std::string_view::npos ? ahead().size() : length + 1));
    if (length != std::string_view::npos) break;
  } while (refill());
  return {.text = rewritten_, .too_long = true};
}

}  // namespace scalerace::logs
