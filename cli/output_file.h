#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "cli/signals.h"

namespace scalerace::cli {

// A file that appears whole or not at all: it is written beside its place and renamed into it. A device or
// a pipe is written directly. Open it before the work, so that a bad path is refused at once. Every
// failure is an InputError.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  std::ostream& stream() { return stream_; }
  // Writes `rest` after what the stream was given, and puts the file in its place.
  void commit(std::string_view rest = {});

 private:
  [[noreturn]] void fail(const std::error_code& error) const;

  std::string name_;
  std::filesystem::path place_;
  std::optional<UnfinishedFile> draft_;
  std::ofstream stream_;
};

// Empty if the option was not given.
std::optional<OutputFile> open_output(const std::optional<std::string>& path);

}  // namespace scalerace::cli
