#include "input/input_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "input/files_read.h"
#include "input/input_error.h"
#include "input/limits.h"
#include "input/text_stream.h"

namespace scalerace {
namespace {

[[noreturn]] void refuse_unreadable(const std::string& name, int error) {
  throw InputError({name}, "cannot be read: " + std::generic_category().message(error),
                   "Check the path, and that it names a file that you may read.");
}

}  // namespace

InputFile::InputFile(const std::string& path, size_t most_bytes)
    : name_(display_name(path)), most_bytes_(most_bytes) {
  files_read::note(path);
  if (path == "-") return;
  file_.reset(std::fopen(path.c_str(), "rb"));
  if (!file_) refuse_unreadable(name_, errno);
  std::error_code has_no_size;
  const uintmax_t size = std::filesystem::file_size(path, has_no_size);
  if (!has_no_size) check_size(size);
}

size_t InputFile::read(std::span<char> buffer) {
  std::FILE* stream = file_ ? file_.get() : stdin;
  const size_t count = std::fread(buffer.data(), 1, buffer.size(), stream);
  if (std::ferror(stream) != 0) refuse_unreadable(name_, errno);
  bytes_read_ += count;
  check_size(bytes_read_);
  return count;
}

void InputFile::check_size(size_t bytes) const {
  if (bytes <= most_bytes_) return;
  throw InputError(
      {name_}, fmt::format("the file's size is above the limit of {} MiB", most_bytes_ / limits::kMebibyte),
      "Split it, or leave out what the run does not need.");
}

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string read_bytes(const std::string& path, size_t most_bytes) {
  InputFile file(path, most_bytes);
  return read_all([&](std::span<char> buffer) { return file.read(buffer); });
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
  InputFile file(path, most_bytes);
  return read_as_text([&](std::span<char> buffer) { return file.read(buffer); });
}

}  // namespace scalerace
