#pragma once

#include <utility>

#include "import/manifests/notes.h"
#include "input/folder_walker.h"

namespace scalerace::manifests {

// Those of a kustomization that change or make objects.
inline const std::initializer_list<std::string_view> kUnappliedFields{
    "patches",      "patchesStrategicMerge", "patchesJson6902", "replicas",   "components",
    "replacements", "transformers",          "generators",      "helmCharts", "helmChartInflationGenerator"};

bool is_kustomization(std::string_view path);

// The files that the kustomizations among these name in any field, and those that these name in turn.
std::vector<std::string> files_named_by_kustomizations(const std::vector<std::string>& files);

struct ListedFile {
  std::string path;
  std::string name_space;       // that a kustomization imposes
  bool may_be_foreign = false;  // it only lies in a folder
};

// The files that one path stands for.
struct Listing {
  std::vector<ListedFile> files;
  std::vector<std::string> kustomizations;  // that were followed
  // It has a kustomization, or files that were listed before, so these need not hold a manifest.
  bool has_more = false;
};

// Follows folders, links and kustomizations, and lists each file once. Throws InputError.
class FileLister {
 public:
  explicit FileLister(Notes& notes);

  Listing list(const std::string& path);

 private:
  void add(const ListedFile& found, int depth);
  void add_kustomization(const ListedFile& file, int depth);

  Notes& notes_;
  FolderWalker walker_;
  Listing listing_;
  std::set<std::pair<std::string, std::string>> visited_;  // real paths, with each namespace
  std::vector<std::pair<Value, size_t>> kustomizations_;   // each with how many files it added to the listing
};

}  // namespace scalerace::manifests
