#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "input/text_stream.h"

namespace scalerace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

// A file, or standard input for `-`, that refuses to yield more than a limit. Throws InputError.
ByteSource open_input(const std::string& path, size_t most_bytes);

// The name that messages give a path: `-` is standard input.
std::string display_name(const std::string& path);

// All the bytes of such a file.
std::string read_bytes(const std::string& path, size_t most_bytes);

// The same as UTF-8 without a byte-order mark, from that or from UTF-16 with one.
std::string read_text_file(const std::string& path, size_t most_bytes);

// The first bytes of a regular file of any size; empty for anything else, or if it cannot be read.
std::string peek_file(const std::string& path, size_t bytes);

}  // namespace scalerace
