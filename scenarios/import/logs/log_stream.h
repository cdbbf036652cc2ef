#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace scalerace::logs {

struct RawLine {
  std::string_view text;  // without its end; valid until the next read
  bool ended = true;      // false for a last line without a newline
  bool too_long = false;  // `text` is only its beginning
};

// A file or standard input, gzipped or not, through one buffer: as lines, or as a stream for a parser.
// Throws InputError.
class LogStream : public std::streambuf {
 public:
  explicit LogStream(const std::string& path);

  // What is buffered and not read yet.
  std::string_view ahead() const { return {gptr(), static_cast<size_t>(egptr() - gptr())}; }
  std::optional<RawLine> next_line();

  // The line of what was read last, from 1. Each call restarts the count towards limits::kLogEntryBytes.
  int64_t line();
  // Whether the compressed data broke off.
  bool was_cut() const { return cut_; }

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  int_type underflow() override;
  bool refill();
  void count_lines();
  RawLine skip_long_line();
  std::string_view with_plain_spaces(std::string_view text);

  std::string name_;
  std::unique_ptr<gzFile_s, Close> file_;
  std::vector<char> buffer_;
  std::string rewritten_;          // a line that is not given as it stands in the buffer
  const char* counted_ = nullptr;  // the lines before this are in `line_`
  int64_t line_ = 0;
  bool in_line_ = false;
  size_t bytes_since_entry_ = 0;
  bool cut_ = false;
  bool ends_lines_with_return_ = false;
};

}  // namespace scalerace::logs
