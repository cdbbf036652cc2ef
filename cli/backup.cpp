#include "cli/backup.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <optional>

#include "cli/console.h"
#include "scenarios/format/input_error.h"

namespace scalerace::cli {
namespace {

bool file_holds(const std::string& path, std::string_view text) {
  std::string start(text.size() + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  start.resize(static_cast<size_t>(file.gcount()));
  return start == text;
}

std::string free_backup_name(const std::filesystem::path& file) {
  constexpr size_t kLongestStem = 240;  // leaves room for the suffix in a name of 255 bytes
  const std::string stem = file.parent_path() / file.filename().string().substr(0, kLongestStem);
  std::string name = stem + ".bak";
  std::error_code error;
  for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(name, error)); ++number)
    name = fmt::format("{}.bak{}", stem, number);
  return name;
}

void discard(const std::string& backup) {
  std::error_code ignored;
  std::filesystem::remove(backup, ignored);
}

std::optional<std::string> back_up(const std::string& path, std::string_view replacement) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error) ||
      file_holds(path, replacement)) {
    return std::nullopt;
  }
  // The folder of a link may not be writable; that of its file is about to be written to.
  const std::filesystem::path file = std::filesystem::is_symlink(path, error)
                                         ? std::filesystem::canonical(path, error)
                                         : std::filesystem::path(path);
  const std::string name = free_backup_name(file);
  // A second name needs no room and no leave to read, but not every disk has them.
  std::filesystem::create_hard_link(file, name, error);
  if (!error || std::filesystem::copy_file(file, name, error)) return name;
  if (error != std::errc::file_exists) discard(name);
  throw InputError({path}, fmt::format("this file cannot be kept as {}: {}", name, error.message()),
                   "Move it away, or give the output another name.");
}

}  // namespace

void commit_with_backup(OutputFile& file, const std::string& path, std::string_view text) {
  const std::optional<std::string> kept = file.replaces() ? back_up(path, text) : std::nullopt;
  try {
    file.commit(text);
  } catch (const InputError&) {
    if (kept) discard(*kept);
    throw;
  }
  if (kept) warn(fmt::format("{} held something else, which is kept as {}", path, *kept));
}

}  // namespace scalerace::cli
