#include "scenarios/import/logs/forms/log_file.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

#include "scenarios/format/files_read.h"
#include "scenarios/format/input_error.h"
#include "scenarios/format/input_file.h"

namespace scalerace::logs {
namespace {

std::string why_unreadable() { return "cannot be read: " + std::generic_category().message(errno); }

}  // namespace

void LogFile::Close::operator()(gzFile_s* file) const { gzclose(file); }

LogFile::LogFile(const std::string& path)
    : name_(display_name(path)),
      file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb")) {
  if (!file_)
    throw InputError({name_}, why_unreadable(),
                     "Name a log file, a folder of them, or - for standard input.");
  files_read::note(path);
}

size_t LogFile::read(std::span<char> buffer) {
  const int count = gzread(file_.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (count < 0) {
    throw InputError({name_}, error == Z_ERRNO ? why_unreadable() : "its compressed data is damaged",
                     "Copy or export the log again.");
  }
  cut_ = cut_ || error == Z_BUF_ERROR;
  return static_cast<size_t>(count);
}

}  // namespace scalerace::logs
