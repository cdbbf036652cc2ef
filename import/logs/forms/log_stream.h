#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>

#include "input/input_error.h"
#include "input/text_stream.h"

namespace scalerace::logs {

// Nothing in the file is in a form that is read. In a folder, that only leaves it out.
class NotALog : public InputError {
 public:
  using InputError::InputError;
};

struct RawLine {
  std::string_view text;  // without its end; valid until the next read
  bool ended = true;      // false for a last line without a newline
  bool too_long = false;  // `text` is only its beginning
};

// A log's text through one buffer: as lines, or as a stream for a parser. Throws InputError.
class LogStream : public std::streambuf {
 public:
  LogStream(ByteSource bytes, std::string name);

  // What is buffered and not read yet.
  std::string_view ahead() const { return {gptr(), static_cast<size_t>(egptr() - gptr())}; }
  // Without the colours of a terminal and the no-break spaces of a dashboard.
  std::optional<RawLine> next_line();
  // The line of what was read last, from 1.
  int64_t line();

  // A log may be of any length, but not the text before the first of these calls.
  void note_entry();
  // A parser holds a whole value in memory, so its stream ends once this is true. Lines can still be read.
  bool is_far_from_entry() const;

 private:
  int_type underflow() override;
  bool refill();
  size_t position() const;
  void enforce_limits_before_entry(int64_t whole_lines) const;
  RawLine skip_long_line();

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
