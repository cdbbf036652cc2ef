#include "cli/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "cli/console.h"
#include "input/files_read.h"
#include "input/input_error.h"
#include "input/text.h"

namespace scalerace::cli {
namespace {

namespace fs = std::filesystem;

// Standard output or error, if the path names what that writes to. Opened anew, it would have a position of
// its own, and the two would overwrite each other.
std::optional<int> standard_stream_at(const std::string& path) {
  if (path == "-") return STDOUT_FILENO;
  struct stat named{};
  if (stat(path.c_str(), &named) != 0) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat standard{};
    if (fstat(descriptor, &standard) == 0 && standard.st_dev == named.st_dev &&
        standard.st_ino == named.st_ino)
      return descriptor;
  }
  return std::nullopt;
}

// Where a file by this name is or would be, so that a link stays a link. Empty for what is not to be
// replaced: a device, a pipe, a descriptor as in /dev/fd/3, or a path that open() will refuse.
std::optional<fs::path> replaceable_place(fs::path path) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found) return std::nullopt;
  while (path.has_filename()) {
    const fs::path folder = fs::canonical(fs::absolute(path, error).parent_path(), error);
    if (error || folder.string().starts_with("/proc/")) break;
    if (!fs::is_symlink(path, error)) return folder / path.filename();
    path = folder / fs::read_symlink(path, error);
  }
  return std::nullopt;
}

mode_t mode_of_new_file() {
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

bool holds_nothing(const fs::path& path) {
  std::error_code unknown;
  return !fs::exists(path, unknown) || (fs::is_regular_file(path, unknown) && fs::is_empty(path, unknown));
}

bool holds_exactly(const fs::path& path, auto first, auto last) {
  std::ifstream file(path, std::ios::binary);
  return std::equal(first, last, std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
}

[[noreturn]] void refuse_to_replace(const std::string& name, const OutputKind& kind) {
  if (files_read::include(name))
    throw InputError({name}, "this file is an input, and the output would replace it",
                     "Give the output another name.");
  throw InputError({name},
                   kind.option.empty()
                       ? "this file exists with other contents, and a scenario never replaces a file"
                       : fmt::format("this file exists, and {} replaces only a file that ends in {}",
                                     kind.option, kind.endings[0]),
                   "Give the output another name, or delete this file first. It was not changed.");
}

}  // namespace

OutputFile::OutputFile(std::string path, OutputKind kind) : name_(std::move(path)), kind_(kind) {
  int descriptor = -1;
  if (const std::optional<int> standard = standard_stream_at(name_)) {
    descriptor = fcntl(*standard, F_DUPFD_CLOEXEC, 0);
  } else if (const std::optional<fs::path> place = replaceable_place(name_)) {
    descriptor = open_draft(*place);
  } else {
    descriptor = open(name_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  }
  require(descriptor >= 0);
  file_.reset(fdopen(descriptor, "w"));
  require(file_ != nullptr);
  stream_.exceptions(std::ios::badbit);  // or it would swallow ours, and the run would go on for nothing
}

int OutputFile::open_draft(const fs::path& place) {
  place_ = place;
  struct stat old{};
  const bool replaces = stat(place.c_str(), &old) == 0;
  if (replaces) require(access(place.c_str(), W_OK) == 0);

  // The place's own name may be too long to add to.
  const std::string stem =
      place.parent_path() / fmt::format(".scalerace-{:x}-", hash_value(place.filename()));
  if (UnfinishedFile::any_starts_with(stem)) {
    throw InputError({name_}, "two outputs are to go to this file", "Give each a file of its own.");
  }
  constexpr std::string_view kSuffix = ".part";
  std::string draft = fmt::format("{}XXXXXX{}", stem, kSuffix);
  const int descriptor = mkostemps(draft.data(), kSuffix.size(), O_CLOEXEC);
  require(descriptor >= 0);
  draft_.emplace(std::move(draft));

  // Either may fail, for one who is not root or on a disk without permissions.
  [[maybe_unused]] const bool same_owner = replaces && fchown(descriptor, old.st_uid, old.st_gid) == 0;
  fchmod(descriptor, replaces ? old.st_mode & ACCESSPERMS : mode_of_new_file());
  return descriptor;
}

std::streamsize OutputFile::xsputn(const char* text, std::streamsize size) {
  require(size == 0 || std::fwrite(text, static_cast<size_t>(size), 1, file_.get()) == 1);
  return size;
}

OutputFile::int_type OutputFile::overflow(int_type letter) {
  require(std::fputc(letter, file_.get()) != EOF);
  return letter;
}

void OutputFile::commit(std::string_view rest) {
  stream_ << rest;
  require(std::fflush(file_.get()) == 0);
  // Some disks admit to being full only now.
  if (draft_) require(fsync(fileno(file_.get())) == 0 || errno == EINVAL);
  require(std::fclose(file_.release()) == 0);
  if (draft_) put_draft_in_place();
  draft_.reset();
}

void OutputFile::put_draft_in_place() {
  const std::string ending = lower_case(place_.extension().string());
  const bool has_own_ending = !ending.empty() && std::ranges::count(kind_.endings, ending) > 0;
  if (holds_nothing(place_) || (has_own_ending && !files_read::include(name_)))
    return require(std::rename(draft_->path().c_str(), place_.c_str()) == 0);
  std::ifstream draft(draft_->path(), std::ios::binary);
  if (!holds_exactly(place_, std::istreambuf_iterator<char>(draft), std::istreambuf_iterator<char>()))
    refuse_to_replace(name_, kind_);
}

void OutputFile::require(bool succeeded) const {
  if (succeeded) return;
  refuse_write(name_, "Name a file in a folder that exists, that you may write to and that has room.");
}

std::optional<OutputFile> open_output(const std::optional<std::string>& path, OutputKind kind) {
  if (!path) return std::nullopt;
  return std::optional<OutputFile>(std::in_place, *path, kind);
}

std::string save_scenario(const fs::path& wanted, std::string_view text) {
  std::error_code error;
  fs::create_directories(wanted.parent_path(), error);
  if (error) {
    throw InputError({wanted.parent_path()}, "this folder cannot be made: " + error.message(),
                     "Give --out a folder that you may write to.");
  }
  fs::path path = wanted;
  for (int number = 2; !holds_nothing(path); ++number) {
    if (holds_exactly(path, text.begin(), text.end())) return path;
    path.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  OutputFile(path, kScenarioOutput).commit(text);
  if (path != wanted)
    tell(fmt::format("note: {} has other contents and was kept; the new file is {}", wanted.string(),
                     path.string()));
  return path;
}

}  // namespace scalerace::cli
