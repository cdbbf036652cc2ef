#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "import/manifests/notes.h"

namespace scalerace::manifests {

struct ListedFile {
  std::string path;
  std::string name_space;       // that a kustomization imposes
  bool may_be_foreign = false;  // it only lies in a folder
};

// The files that one path stands for.
struct Listing {
  std::vector<ListedFile> files;
  // It has a kustomization, or files that were listed before, so these need not hold a manifest.
  bool has_more = false;
};

// Follows folders, links and kustomizations, and lists each file once. Throws InputError.
class FileLister {
 public:
  explicit FileLister(Notes& notes) : notes_(notes) {}

  Listing list(const std::string& path);

 private:
  void add(const ListedFile& found, int depth);
  void add_folder(const ListedFile& folder, int depth);
  void add_kustomization(const ListedFile& file, int depth);
  void count_file(const std::string& where);

  Notes& notes_;
  Listing listing_;
  std::set<std::pair<std::string, std::string>> visited_;  // real paths, with each namespace
  std::vector<std::pair<Value, size_t>> kustomizations_;   // each with how many files it added to the listing
  int64_t files_ = 0;
};

}  // namespace scalerace::manifests
