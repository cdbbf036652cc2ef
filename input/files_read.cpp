#include "input/files_read.h"

#include <sys/stat.h>
#include <unistd.h>

#include <mutex>
#include <optional>
#include <set>
#include <utility>

namespace scalerace::files_read {
namespace {

using FileId = std::pair<dev_t, ino_t>;

std::mutex record_mutex;
std::optional<std::set<FileId>> record;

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

}  // namespace scalerace::files_read
