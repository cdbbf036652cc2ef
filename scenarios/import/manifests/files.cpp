#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "scenarios/format/limits.h"
#include "scenarios/format/parse.h"
#include "scenarios/format/suggest.h"
#include "scenarios/format/yaml_reader.h"
#include "scenarios/import/manifests/inventory.h"
#include "scenarios/import/manifests/templates.h"
#include "scenarios/import/manifests/text.h"
#include "scenarios/import/manifests/values.h"

namespace scalerace::manifests {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWhatIsRead =
    "Give Kubernetes objects as YAML or JSON (`kubectl get ... -o yaml`), an eksctl configuration, the "
    "autoscaler's Helm values, or the output of `aws autoscaling describe-auto-scaling-groups`.";

bool is_kustomization(const fs::path& path) {
  return is_one_of(path.filename().string(), {"kustomization.yaml", "kustomization.yml", "Kustomization"});
}

// Whether a file that is not YAML would have mattered.
bool mentions_scaling(std::string_view text) {
  for (const char* mark :
       {"containers", "HorizontalPodAutoscaler", "PodDisruptionBudget", "PriorityClass", "Deployment",
        "StatefulSet", "DaemonSet", "Shoot", "CloudProfile", "MachineClass", "ClusterConfig", "autoscaler",
        "autoDiscovery", "calingGroups", "{{- include", "{{ include", "allocatable"}) {
    if (contains(text, mark)) return true;
  }
  return false;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  if (error) {
    throw InputError({folder.string()}, "the folder cannot be read: " + error.message(),
                     "Check its permissions.");
  }
  std::ranges::sort(entries);
  return entries;
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// Each `read` returns whether it met a manifest. `name_space` is the one that a kustomization imposes.
class PathReader {
 public:
  PathReader(Inventory& inventory, Notes& notes) : inventory_(inventory), notes_(notes) {}

  bool read(const fs::path& path, const std::string& name_space) {
    std::error_code error;
    const fs::path real = path == "-" ? path : fs::canonical(path, error);
    if (!error && !visited_.emplace(real, name_space).second) return true;
    if (path != "-" && is_folder(path)) return read_folder(path, name_space);
    return is_kustomization(path) ? read_kustomization(path, name_space) : read_file(path, name_space);
  }

 private:
  bool read_folder(const fs::path& folder, const std::string& name_space) {
    const std::vector<fs::path> entries = entries_of(folder);
    // Its other files may be patches, which look like objects.
    const auto kustomization = std::ranges::find_if(entries, is_kustomization);
    if (kustomization != entries.end()) return read(*kustomization, name_space);
    bool found = false;
    for (const fs::path& entry : entries) {
      const std::string name = entry.filename().string();
      if (name.starts_with('.') || name == "node_modules") continue;
      if (is_folder(entry)) {
        found = read(entry, name_space) || found;
      } else if (is_plain_file(entry) &&
                 is_one_of(lower_case(entry.extension().string()), {".yaml", ".yml", ".json"})) {
        found = read_unless_foreign(entry, name_space) || found;
      }
    }
    return found;
  }

  bool read_unless_foreign(const fs::path& file, const std::string& name_space) {
    try {
      return read(file, name_space);
    } catch (const InputError&) {
      if (mentions_scaling(read_bytes(file, limits::kManifestBytes))) throw;
      notes_.warnings.add_about(file.string(), "skipped: not YAML, and without a word about scaling.");
      return false;
    }
  }

  bool read_kustomization(const fs::path& file, const std::string& outer_namespace) {
    const Value kustomization = parse_yaml(read_bytes(file, limits::kScenarioBytes), file);
    const std::string name_space =
        outer_namespace.empty() ? kustomization["namespace"].text() : outer_namespace;
    const auto not_applied = [&](std::string_view field, std::string_view why, const Value& source) {
      notes_.ignore_hard_rule(fmt::format("kustomization.{}", field),
                              fmt::format("{}; pipe in the output of `kubectl kustomize` instead", why),
                              source);
    };
    for (const char* field : {"patches", "patchesStrategicMerge", "patchesJson6902", "replicas", "components",
                              "replacements", "transformers", "generators", "helmCharts"}) {
      if (!is_blank(kustomization[field])) not_applied(field, "not applied", kustomization[field]);
    }
    for (const char* field : {"bases", "resources"}) {
      for (const Value& resource : kustomization[field].items()) {
        const fs::path path = (file.parent_path() / resource.text()).lexically_normal();
        if (is_folder(path) || is_plain_file(path)) {
          read(path, name_space);
        } else {
          not_applied(field, "it is no file or folder here, and nothing is fetched", resource);
        }
      }
    }
    return true;
  }

  bool read_file(const std::string& path, const std::string& name_space) {
    bool found = false;
    std::vector<Value> kindless;  // items that came before their List's `kind`
    DocumentVisitor visitor;
    visitor.item = [&](Value item, const Value& head) {
      std::string_view kind = head["kind"].text();
      kind = kind.ends_with("List") ? kind.substr(0, kind.size() - 4) : "";
      if (item["spec"]["containers"].is_list()) kind = "Pod";
      if (inventory_.add(item, kind, name_space)) {
        found = true;
      } else {
        kindless.push_back(std::move(item));
      }
    };
    visitor.document = [&](Value document) {
      if (!kindless.empty()) document.set("items", Value::list(std::exchange(kindless, {})));
      found = inventory_.add(document, "", name_space) || found;
    };
    visit(path, visitor);
    return found;
  }

  // A pipe cannot be read again to explain an error, so it is held whole.
  static void visit(const std::string& path, const DocumentVisitor& visitor) {
    const bool streamed = path != "-" && is_plain_file(path);
    const std::string held = streamed ? "" : read_bytes(path, limits::kManifestBytes);
    try {
      streamed ? visit_yaml_file(path, visitor) : visit_yaml_text(held, display_name(path), visitor);
    } catch (const InputError& error) {
      if (error.where().line == 0) throw;
      refuse_if_template(streamed ? read_bytes(path, limits::kManifestBytes) : held, error.where());
      throw;
    }
  }

  Inventory& inventory_;
  Notes& notes_;
  std::set<std::pair<fs::path, std::string>> visited_;
};

}  // namespace

void read_paths(const std::vector<std::string>& paths, Inventory& inventory, Notes& notes) {
  PathReader reader(inventory, notes);
  for (const std::string& path : paths) {
    if (reader.read(path, "")) continue;
    throw InputError({display_name(path)}, "it holds no manifests", std::string(kWhatIsRead));
  }
  inventory.report_skipped();
}

}  // namespace scalerace::manifests
