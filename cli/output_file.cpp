#include "cli/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "scenarios/format/input_error.h"

namespace scalerace::cli {

OutputFile::OutputFile(std::string path)
    : name_(std::move(path)), place_(name_ == "-" ? "/dev/stdout" : name_) {
  namespace fs = std::filesystem;
  std::error_code missing;
  const fs::file_status existing = fs::status(place_, missing);
  // Renaming onto what standard output is redirected to would cut the shell's file loose.
  if (place_ == "/dev/stdout" || place_ == "/dev/stderr" ||
      (fs::exists(existing) && !fs::is_regular_file(existing))) {
    stream_.open(place_, std::ios::binary | std::ios::app);
    if (!stream_) fail({errno, std::generic_category()});
    return;
  }
  if (name_.empty()) fail(std::make_error_code(std::errc::no_such_file_or_directory));
  if (fs::exists(existing)) {
    if (access(name_.c_str(), W_OK) != 0) fail({errno, std::generic_category()});
    place_ = fs::canonical(place_);  // so that a link stays a link
  }
  draft_.emplace(fmt::format("{}.{}.part", place_.string(), getpid()));
  if (fs::exists(draft_->path(), missing)) fail(std::make_error_code(std::errc::device_or_resource_busy));
  stream_.open(draft_->path(), std::ios::binary);
  if (!stream_) fail({errno, std::generic_category()});
  if (fs::exists(existing)) fs::permissions(draft_->path(), existing.permissions(), missing);
}

void OutputFile::commit(std::string_view rest) {
  stream_ << rest;
  stream_.close();
  if (!stream_) fail({errno != 0 ? errno : EIO, std::generic_category()});
  if (!draft_) return;
  std::error_code error;
  std::filesystem::rename(draft_->path(), place_, error);
  if (error) fail(error);
  draft_.reset();
}

void OutputFile::fail(const std::error_code& error) const {
  throw InputError(
      {name_}, "cannot be written: " + error.message(),
      "Name a file of its own, in a folder that exists, that you may write to and that has room.");
}

std::optional<OutputFile> open_output(const std::optional<std::string>& path) {
  if (!path) return std::nullopt;
  return std::optional<OutputFile>(std::in_place, *path);
}

}  // namespace scalerace::cli
