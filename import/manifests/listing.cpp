#include "import/manifests/listing.h"

#include <filesystem>

#include "import/manifests/groups/autoscaler.h"
#include "import/terraform/terraform.h"
#include "input/yaml_reader.h"

namespace scalerace::manifests {
namespace {

namespace fs = std::filesystem;

bool may_hold_manifests(const std::string& path) {
  return is_kustomization(path) || terraform::is_configuration_file(path) ||
         is_one_of(extension_of(path), {".yaml", ".yml", ".json", ".jsonl", ".ndjson"});
}

void not_applied(std::string_view field, const std::string& why, const Value& source, Notes& notes) {
  notes.stop_unless_allowed(fmt::format("kustomization.{}", field), why,
                            "Render it first: `kubectl kustomize DIR | scalerace run -f -`.", source);
}

void report_changes_to_objects(const Value& kustomization, Notes& notes) {
  for (const std::string_view field : kUnappliedFields) {
    if (!is_blank(kustomization[field]))
      not_applied(field, "these are not applied", kustomization[field], notes);
  }
  for (const Value& image : kustomization["images"].items()) {
    if (is_autoscaler_image(image["name"].text()) || is_autoscaler_image(image["newName"].text()))
      not_applied("images", "the autoscaler's new image is not applied", image, notes);
  }
  for (const Value& config_map : kustomization["configMapGenerator"].items()) {
    if (config_map["name"].text() == kPriorityConfigMap)
      not_applied("configMapGenerator", "the priority expander's ConfigMap is not generated", config_map,
                  notes);
  }
}

// Names and labels that only some objects get may be all that tells them from the others.
void report_changes_to_identity(const Value& kustomization, Notes& notes) {
  for (const char* field : {"namePrefix", "nameSuffix"}) {
    if (!kustomization[field].text().empty())
      not_applied(field, "it is not applied, so objects of one name would be taken for one",
                  kustomization[field], notes);
  }
  for (const char* field : {"commonLabels", "labels"}) {
    if (is_blank(kustomization[field])) continue;
    notes.ignore(fmt::format("kustomization.{}", field), "pods and selectors do not get these labels",
                 kustomization[field]);
  }
}

// A folder stands for its kustomization. A generator's file may have a key, as in `values.yaml=prod.yaml`.
void add_named_files(const Value& value, const fs::path& folder, std::vector<std::string>& files) {
  for (const Member& member : value.members()) add_named_files(member.value, folder, files);
  for (const Value& item : value.items()) add_named_files(item, folder, files);
  if (value.text().empty()) return;
  const fs::path named = folder / after_last(value.text(), '=');
  for (const fs::path& path : {named, named / "kustomization.yaml", named / "kustomization.yml"}) {
    std::error_code unreachable;
    if (is_regular_file(path, unreachable)) files.push_back(path.lexically_normal());
  }
}

}  // namespace

bool is_kustomization(std::string_view path) {
  return is_one_of(after_last(path, '/'), {"kustomization.yaml", "kustomization.yml", "Kustomization"});
}

std::vector<std::string> files_named_by_kustomizations(const std::vector<std::string>& files) {
  std::vector<std::string> all = files;
  std::set<fs::path> followed;
  for (size_t next = 0; next < all.size(); ++next) {
    const std::string path = all[next];
    std::error_code unreachable;
    if (!is_kustomization(path) || !followed.insert(fs::canonical(path, unreachable)).second) continue;
    try {
      add_named_files(parse_yaml(read_bytes(path, limits::kScenarioBytes), path),
                      fs::path(path).parent_path(), all);
    } catch (const InputError&) {
      continue;  // it is compared as text
    }
  }
  return {all.begin() + std::ssize(files), all.end()};
}

// The other files beside a kustomization may be patches, which look like objects.
FileLister::FileLister(Notes& notes) : notes_(notes), walker_(may_hold_manifests, is_kustomization) {}

Listing FileLister::list(const std::string& path) {
  add({path}, 0);
  for (const auto& [kustomization, files] : std::exchange(kustomizations_, {})) {
    if (files == 0 || files < listing_.files.size()) report_changes_to_identity(kustomization, notes_);
  }
  return std::exchange(listing_, {});
}

void FileLister::add(const ListedFile& found, int depth) {
  limits::enforce(depth, limits::kNesting, "depth of kustomizations", {found.path},
                  "Name the files that are wanted.");
  std::error_code unreachable;
  const std::string real = found.path == "-" ? found.path : fs::canonical(found.path, unreachable).string();
  if (!unreachable && !visited_.emplace(real, found.name_space).second) {
    listing_.has_more = true;
  } else if (is_folder(found.path)) {
    for (std::string& path : walker_.files_in(found.path))
      add({std::move(path), found.name_space, true}, depth);
  } else if (is_kustomization(found.path)) {
    add_kustomization(found, depth);
  } else {
    listing_.files.push_back(found);
  }
}

void FileLister::add_kustomization(const ListedFile& file, int depth) {
  listing_.has_more = true;
  listing_.kustomizations.push_back(file.path);
  const Value kustomization = parse_yaml(read_bytes(file.path, limits::kScenarioBytes), file.path);
  const std::string name_space =
      file.name_space.empty() ? kustomization["namespace"].text() : file.name_space;
  report_changes_to_objects(kustomization, notes_);
  const size_t files_before = listing_.files.size();
  for (const char* field : {"bases", "resources"}) {
    for (const Value& resource : kustomization[field].items()) {
      walker_.count(file.path);
      const fs::path path = (fs::path(file.path).parent_path() / resource.text()).lexically_normal();
      std::error_code unreachable;
      if (is_directory(path, unreachable) || is_regular_file(path, unreachable)) {
        add({path, name_space}, depth + 1);
      } else {
        not_applied(field, "one is not a local file or folder, and nothing is fetched", resource, notes_);
      }
    }
  }
  kustomizations_.emplace_back(only(kustomization, {"namePrefix", "nameSuffix", "commonLabels", "labels"}),
                               listing_.files.size() - files_before);
}

}  // namespace scalerace::manifests
