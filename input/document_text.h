#pragma once

#include <span>
#include <streambuf>
#include <string>
#include <string_view>

#include "input/text_stream.h"

namespace scalerace {

// The text of a YAML or JSON file, which the two parsers take turns to read. Throws InputError.
class DocumentText : public std::streambuf {
 public:
  DocumentText(ByteSource source, std::string file);

  const std::string& file() const { return file_; }
  // The line of the last byte that was read, and of the next one.
  int line();
  int next_line() { return line() + (last_ == '\n' ? 1 : 0); }

  // What is not read yet: at least so many bytes, unless the text ends sooner.
  std::string_view ahead(size_t bytes);
  void skip(size_t bytes) { gbump(static_cast<int>(bytes)); }
  // As a ByteSource. It ends before a line that starts with a byte-order mark, where files were joined.
  size_t read_to_next_file(std::span<char> buffer);

  // A parser holds a whole value in memory, so the text between two of these calls has a limit.
  void note_progress() { bytes_without_progress_ = 0; }
  // A parser has asked for so many more bytes, at that line.
  void count_pending(size_t bytes, int line);

 private:
  int_type underflow() override;

  TextStream text_;
  std::string file_;
  std::string buffer_;
  bool ended_ = false;
  size_t counted_ = 0;  // the bytes of the buffer that `line_` and `last_` account for
  int line_ = 1;
  char last_ = 0;
  size_t bytes_without_progress_ = 0;
};

}  // namespace scalerace
