#include "input/input_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "input/files_read.h"
#include "input/limits.h"

namespace scalerace {
namespace {

[[noreturn]] void refuse_unreadable(const std::string& name, int error) {
  throw InputError({name}, "cannot be read: " + std::generic_category().message(error),
                   "Check the path, and that it names a file that you may read.");
}

void check_file_size(const std::string& name, size_t bytes, size_t most_bytes) {
  if (bytes <= most_bytes) return;
  throw InputError(
      {name}, fmt::format("the file's size is above the limit of {} MiB", most_bytes / limits::kMebibyte),
      "Split it, or leave out what the run does not need.");
}

}  // namespace

ByteSource open_input(const std::string& path, size_t most_bytes) {
  files_read::note(path);
  const std::string name = display_name(path);
  std::shared_ptr<std::FILE> file;  // empty for standard input
  if (path != "-") {
    file = FileHandle(std::fopen(path.c_str(), "rb"));
    if (!file) refuse_unreadable(name, errno);
    std::error_code has_no_size;
    const uintmax_t size = std::filesystem::file_size(path, has_no_size);
    if (!has_no_size) check_file_size(name, size, most_bytes);
  }
  return [name, file, most_bytes, bytes_read = size_t{0}](std::span<char> buffer) mutable {
    std::FILE* stream = file ? file.get() : stdin;
    const size_t count = std::fread(buffer.data(), 1, buffer.size(), stream);
    if (std::ferror(stream) != 0) refuse_unreadable(name, errno);
    check_file_size(name, bytes_read += count, most_bytes);
    return count;
  };
}

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string read_bytes(const std::string& path, size_t most_bytes) {
  return read_all(open_input(path, most_bytes));
}

std::string peek_file(const std::string& path, size_t bytes) {
  std::error_code unreachable;
  if (path == "-" || !std::filesystem::is_regular_file(path, unreachable)) return {};
  const FileHandle file(std::fopen(path.c_str(), "rb"));
  std::string beginning(bytes, '\0');
  beginning.resize(file ? std::fread(beginning.data(), 1, bytes, file.get()) : 0);
  return beginning;
}

std::string read_text_file(const std::string& path, size_t most_bytes) {
  return read_as_text(open_input(path, most_bytes));
}

}  // namespace scalerace
