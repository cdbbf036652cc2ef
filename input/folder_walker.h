#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace scalerace {

// Whether the path names a folder, or a link to one. `-` is standard input.
bool is_folder(const std::string& path);

// In lower case, with its dot.
std::string extension_of(const std::string& path);

// Lists files for every command. It passes over hidden names, `node_modules`, pipes and devices. It follows
// links, and enters each folder once. A broken link counts as a file, so that its reader reports it.
class FolderWalker {
 public:
  using Filter = std::function<bool(const std::string& path)>;

  // A file for which `stands_alone` holds is the only one that is listed in and below its folder.
  explicit FolderWalker(Filter wanted, Filter stands_alone = {})
      : wanted_(std::move(wanted)), stands_alone_(std::move(stands_alone)) {}

  // The wanted files at any depth, each folder's in order of name. Throws InputError.
  std::vector<std::string> files_in(const std::string& folder);

  // Counts a file or folder against the limit, which holds for all calls together. Throws InputError.
  void count(const std::string& where);

 private:
  std::vector<std::string> entries_of(const std::string& folder);
  void walk(const std::string& folder, int depth, std::vector<std::string>& files);

  Filter wanted_;
  Filter stands_alone_;
  std::set<std::filesystem::path> entered_;
  int64_t count_ = 0;
};

}  // namespace scalerace
