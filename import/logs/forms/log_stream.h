#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>

#include "import/logs/logs.h"
#include "input/text_stream.h"

namespace scalerace::logs {

// The bytes of a file or of standard input. zlib unpacks the gzip members that it starts with, and plain text
// may follow them, as after `cat ca.log.1.gz ca.log`. `was_cut` is set if the compressed data breaks off.
ByteSource open_log(const std::string& path, bool& was_cut);

// Without the colours of a terminal and the no-break spaces of a dashboard: `text` itself, or a copy in
// `room`.
std::string_view plain_text(std::string_view text, std::string& room);
// Whether JSON spells either of those as an escape.
bool has_unplain_escape(std::string_view json);

struct RawLine {
  std::string_view text;  // without its end; valid until the next read
  bool ended = true;      // false for a last line without a newline
  bool too_long = false;  // `text` is only its beginning
};

// A log's text through one buffer: as lines, or as a stream for a parser. Throws InputError.
class LogStream : public std::streambuf {
 public:
  explicit LogStream(const std::string& path);

  const std::string& name() const { return name_; }
  bool was_cut() const { return was_cut_; }
  // What is buffered and not read yet.
  std::string_view ahead() const { return {gptr(), static_cast<size_t>(egptr() - gptr())}; }
  std::optional<RawLine> next_line();  // as plain text
  // The line of what was read last, from 1.
  int64_t line();

  // A log may be of any length, but not the text before the first of these calls.
  void note_entry();
  // A parser holds a whole value in memory, so its stream ends once this is true. Lines can still be read.
  bool is_far_from_entry() const;

 private:
  int_type underflow() override;
  bool refill();
  size_t position() const { return bytes_before_buffer_ + static_cast<size_t>(gptr() - eback()); }
  void enforce_limits_before_entry(int64_t whole_lines) const;
  RawLine skip_long_line();

  bool was_cut_ = false;
  TextStream text_;
  std::string name_;
  std::unique_ptr<char[]> buffer_;
  std::string rewritten_;          // a line that is not given as it stands in the buffer
  const char* counted_ = nullptr;  // the lines before this are in `line_`
  int64_t line_ = 0;
  bool in_line_ = false;
  bool ends_lines_with_return_ = false;
  size_t bytes_before_buffer_ = 0;
  std::optional<size_t> last_entry_;  // the position after it
};

}  // namespace scalerace::logs
