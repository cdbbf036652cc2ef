#include "scenarios/import/logs/log_stream.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "scenarios/format/input_file.h"
#include "scenarios/format/limits.h"

namespace scalerace::logs {

void LogStream::Close::operator()(gzFile_s* file) const { gzclose(file); }

LogStream::LogStream(const std::string& path)
    : name_(display_name(path)),
      file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb")) {
  if (!file_) {
    throw InputError({name_}, "cannot be read: " + std::generic_category().message(errno),
                     "Name a log file, a folder of them, or - for standard input.");
  }
  constexpr unsigned kZlibBuffer = 128U << 10U;
  gzbuffer(file_.get(), kZlibBuffer);
  buffer_.resize(limits::kLineBytes);
  setg(buffer_.data(), buffer_.data(), buffer_.data());
  counted_ = gptr();
  refill();
  if (ahead().starts_with("\xff\xfe") || ahead().starts_with("\xfe\xff")) {
    throw InputError({name_}, "is UTF-16, and logs are read as UTF-8",
                     "Save it as UTF-8, or pipe it through `iconv -f UTF-16`.");
  }
  ends_lines_with_return_ =
      ahead().find('\n') == std::string_view::npos && ahead().find('\r') != std::string_view::npos;
  if (ends_lines_with_return_) std::replace(gptr(), egptr(), '\r', '\n');
  if (ahead().starts_with("\ufeff")) gbump(3);
  counted_ = gptr();
}

// Keeps what is not read yet. False if nothing could be added to it.
bool LogStream::refill() {
  count_lines();
  const size_t kept = ahead().size();
  std::memmove(buffer_.data(), gptr(), kept);
  const int added = gzread(file_.get(), buffer_.data() + kept, static_cast<unsigned>(buffer_.size() - kept));
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (added < 0) {
    throw InputError({name_},
                     error == Z_ERRNO ? "cannot be read: " + std::generic_category().message(errno)
                                      : "its compressed data is damaged",
                     "Copy or export the log again.");
  }
  cut_ = cut_ || error == Z_BUF_ERROR;
  setg(buffer_.data(), buffer_.data(), buffer_.data() + kept + added);
  if (ends_lines_with_return_) std::replace(gptr(), egptr(), '\r', '\n');
  counted_ = gptr();
  return added > 0;
}

LogStream::int_type LogStream::underflow() {
  if (!refill()) return traits_type::eof();
  bytes_since_entry_ += ahead().size();
  limits::enforce(static_cast<int64_t>(bytes_since_entry_), limits::kLogEntryBytes,
                  "bytes of JSON without a log entry", {name_}, "Export the log with one entry a line.");
  return traits_type::to_int_type(*gptr());
}

void LogStream::count_lines() {
  for (const char* end = gptr(); counted_ != end;) {
    if (!in_line_) ++line_;
    const void* newline = std::memchr(counted_, '\n', static_cast<size_t>(end - counted_));
    in_line_ = newline == nullptr;
    counted_ = in_line_ ? end : static_cast<const char*>(newline) + 1;
  }
}

int64_t LogStream::line() {
  count_lines();
  bytes_since_entry_ = 0;
  return line_;
}

std::optional<RawLine> LogStream::next_line() {
  size_t length = ahead().find('\n');
  while (length == std::string_view::npos) {
    if (ahead().size() == buffer_.size()) return skip_long_line();
    if (!refill()) break;
    length = ahead().find('\n');
  }
  if (ahead().empty()) return std::nullopt;
  RawLine raw{ahead().substr(0, length), length != std::string_view::npos};
  gbump(static_cast<int>(raw.text.size()) + (raw.ended ? 1 : 0));
  while (raw.text.ends_with('\r')) raw.text.remove_suffix(1);
  raw.text = with_plain_spaces(raw.text);
  return raw;
}

// What is copied from a dashboard has no-break spaces.
std::string_view LogStream::with_plain_spaces(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  size_t space = text.find(kNoBreakSpace);
  if (space == std::string_view::npos) return text;
  rewritten_.clear();
  for (; space != std::string_view::npos; space = text.find(kNoBreakSpace)) {
    rewritten_.append(text.substr(0, space)).push_back(' ');
    text.remove_prefix(space + kNoBreakSpace.size());
  }
  return rewritten_.append(text);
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
