#pragma once

#include <span>
#include <string>

#include "input/file_handle.h"

namespace scalerace {

// A file, or standard input for `-`, that refuses to yield more than a limit. Throws InputError.
class InputFile {
 public:
  InputFile(const std::string& path, size_t most_bytes);

  // Fills the buffer as far as it can, and returns how far: 0 at the end.
  size_t read(std::span<char> buffer);

 private:
  void check_size(size_t bytes) const;

  std::string name_;
  size_t most_bytes_;
  size_t bytes_read_ = 0;
  FileHandle file_;  // empty for standard input
};

// The name that messages give a path: `-` is standard input.
std::string display_name(const std::string& path);

// All the bytes of such a file.
std::string read_bytes(const std::string& path, size_t most_bytes);

// The same as UTF-8 without a byte-order mark, from that or from UTF-16 with one.
std::string read_text_file(const std::string& path, size_t most_bytes);

// The first bytes of a regular file of any size; empty for anything else, or if it cannot be read.
std::string peek_file(const std::string& path, size_t bytes);

}  // namespace scalerace
