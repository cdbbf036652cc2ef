#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "cli/signals.h"
#include "input/input_file.h"

namespace scalerace::cli {

// An output replaces only a file whose name has the output's own ending, and which the command did not read.
// Any other file stays as it is, and must already hold the same bytes.
struct OutputKind {
  std::string_view option;
  std::array<std::string_view, 2> endings;
};
constexpr OutputKind kPageOutput{"--html", {".html", ".htm"}};
constexpr OutputKind kJunitOutput{"--junit", {".xml"}};
constexpr OutputKind kTraceOutput{"--trace", {".jsonl", ".ndjson"}};
// People edit scenarios, so none is ever replaced.
constexpr OutputKind kScenarioOutput{};

// A file that appears whole or not at all: it is written beside its place and renamed into it. A device, a
// pipe or an inherited descriptor is written directly. Open it before the work, so that a bad path is
// refused at once. Every failure, the stream's too, is an InputError or a ClosedPipe.
class OutputFile : private std::streambuf {
 public:
  OutputFile(std::string path, OutputKind kind);

  std::ostream& stream() { return stream_; }
  // Writes `rest` after what the stream was given, and puts the file in its place.
  void commit(std::string_view rest = {});

 private:
  int open_draft(const std::filesystem::path& place);
  void put_draft_in_place();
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

// Writes a scenario under a name that the program chose, and returns its path. If another file has that name,
// the scenario gets the next free one: NAME-2.yaml, and so on.
std::string save_scenario(const std::filesystem::path& wanted, std::string_view text);

}  // namespace scalerace::cli
