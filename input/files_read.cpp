#include "input/files_read.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "input/text.h"

namespace scalerace::files_read {
namespace {

using FileId = std::pair<dev_t, ino_t>;

std::mutex record_mutex;
std::optional<std::set<FileId>> record;
std::set<std::string> scenarios_with_pipes;

std::optional<FileId> id_of(const std::string& path) {
  struct stat status{};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

}  // namespace

void start_record() {
  const std::scoped_lock lock(record_mutex);
  record.emplace();
}

void note(const std::string& path) {
  const std::optional<FileId> id = id_of(path);
  const std::scoped_lock lock(record_mutex);
  if (record && id) record->insert(*id);
}

bool include(const std::string& path) {
  const std::optional<FileId> id = id_of(path);
  const std::scoped_lock lock(record_mutex);
  return record && id && record->contains(*id);
}

bool is_pipe(const std::string& path) {
  std::error_code unknown;
  return contains_any(path, {"/dev/fd/", "/proc/self/fd/", "/dev/std"}) ||
         std::filesystem::is_fifo(path, unknown);
}

void note_pipe_in(const std::string& scenario) {
  const std::scoped_lock lock(record_mutex);
  scenarios_with_pipes.insert(scenario);
}

bool names_pipe(const std::string& scenario) {
  const std::scoped_lock lock(record_mutex);
  return scenarios_with_pipes.contains(scenario);
}

}  // namespace scalerace::files_read
