#include "scenarios/format/input_file.h"

#include <fmt/core.h>
#include <iconv.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <vector>

#include "scenarios/format/input_error.h"
#include "scenarios/format/limits.h"

namespace scalerace {
namespace {

[[noreturn]] void refuse_unreadable(const std::string& name, int error) {
  throw InputError({name}, "cannot be read: " + std::generic_category().message(error),
                   "Check the path, and that it names a file that you may read.");
}

std::string from_utf16(std::string bytes, const std::string& name) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) throw InputError({name}, "the file starts as UTF-16 but is not", "Save it as UTF-8.");
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

InputFile::InputFile(const std::string& path, size_t most_bytes)
    : name_(display_name(path)), most_bytes_(most_bytes) {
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
  std::vector<char> buffer(size_t{1} << 16U);
  std::string bytes;
  while (const size_t count = file.read(buffer)) bytes.append(buffer.data(), count);
  return bytes;
}

std::string read_text_file(const std::string& path, size_t most_bytes) {
  std::string bytes = read_bytes(path, most_bytes);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    return from_utf16(std::move(bytes), display_name(path));
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace scalerace
