#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "cli/inputs.h"
#include "cli/signals.h"
#include "scenarios/format/file_handle.h"

namespace scalerace::cli {

// A file that appears whole or not at all: it is written beside its place and renamed into it. A device, a
// pipe or an inherited descriptor is written directly. Open it before the work, so that a bad path is
// refused at once, as is one that names an input. Every failure, the stream's too, is an InputError or a
// ClosedPipe.
class OutputFile : private std::streambuf {
 public:
  OutputFile(std::string path, OutputKind kind);

  std::ostream& stream() { return stream_; }
  // False for a device, a pipe or a descriptor, whose contents are never replaced.
  bool replaces() const { return draft_.has_value(); }
  // Writes `rest` after what the stream was given, and puts the file in its place.
  void commit(std::string_view rest = {});

 private:
  int open_draft(const std::filesystem::path& place);
  std::streamsize xsputn(const char* text, std::streamsize size) override;
  int_type overflow(int_type letter) override;
  // Throws for errno.
  void require(bool succeeded) const;

  std::string name_;
  OutputKind kind_;
  std::filesystem::path place_;
  std::optional<UnfinishedFile> draft_;
  FileHandle file_;
  std::ostream stream_{this};
};

// Empty if the option was not given.
std::optional<OutputFile> open_output(const std::optional<std::string>& path, OutputKind kind);

}  // namespace scalerace::cli
