#include "input/folder_walker.h"

#include <algorithm>

#include "input/limits.h"
#include "input/text.h"

namespace scalerace {

bool is_folder(const std::string& path) {
  std::error_code unreachable;
  return path != "-" && std::filesystem::is_directory(path, unreachable);
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

std::vector<std::string> FolderWalker::files_in(const std::string& folder) {
  std::vector<std::string> files;
  entered_.clear();
  walk(folder, 0, files);
  return files;
}

void FolderWalker::count(const std::string& where) {
  limits::enforce(++count_, limits::kFiles, "files and folders", {where},
                  "Name only the files or folders that are needed.");
}

std::vector<std::string> FolderWalker::entries_of(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code unreachable;
    if (name.starts_with('.') || name == "node_modules" || entry->is_other(unreachable)) continue;
    if (!entry->is_directory(unreachable) && !wanted_(entry->path())) continue;
    count(folder);
    paths.push_back(entry->path());
  }
  if (error)
    throw InputError({folder}, "the folder cannot be read: " + error.message(), "Check its permissions.");
  std::ranges::sort(paths);
  return paths;
}

void FolderWalker::walk(const std::string& folder, int depth, std::vector<std::string>& files) {
  std::error_code unreachable;
  if (!entered_.insert(std::filesystem::canonical(folder, unreachable)).second && !unreachable) return;
  limits::enforce(depth + 1, limits::kNesting, "depth of folders", {folder},
                  "Name the files that are needed.");
  std::vector<std::string> paths = entries_of(folder);
  const auto alone = stands_alone_ ? std::ranges::find_if(paths, stands_alone_) : paths.end();
  if (alone != paths.end()) paths = {*alone};
  for (std::string& path : paths) {
    if (is_folder(path)) {
      walk(path, depth + 1, files);
    } else {
      files.push_back(std::move(path));
    }
  }
}

}  // namespace scalerace
