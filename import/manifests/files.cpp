#include "import/manifests/files.h"

#include <fmt/core.h>

#include <utility>

#include "import/manifests/listing.h"
#include "import/manifests/templates.h"
#include "import/misplaced_log.h"
#include "input/limits.h"
#include "input/suggest.h"
#include "input/text.h"
#include "input/text_stream.h"
#include "input/yaml_reader.h"

namespace scalerace::manifests {
namespace {

// Whether a file that is not YAML would have mattered.
bool mentions_scaling(const std::string& path) {
  constexpr size_t kLongestMark = 32;
  InputFile file(path, limits::kManifestBytes);
  TextStream text([&](std::span<char> buffer) { return file.read(buffer); });
  std::string window(size_t{1} << 16U, ' ');
  // A mark may lie across two reads.
  while (const size_t count = text.read(std::span(window).subspan(kLongestMark))) {
    if (contains_any(
            {window.data(), kLongestMark + count},
            {"containers", "HorizontalPodAutoscaler", "PodDisruptionBudget", "PriorityClass", "Deployment",
             "StatefulSet", "DaemonSet", "Shoot", "CloudProfile", "MachineClass", "ClusterConfig",
             "autoscaler", "autoDiscovery", "calingGroups", "{{- include", "{{ include", "allocatable"})) {
      return true;
    }
    window.replace(0, kLongestMark, window.substr(count, kLongestMark));
  }
  return false;
}

void explain_syntax(std::string_view beginning, const Location& error) {
  refuse_if_log(beginning, error.file, "a manifest");
  refuse_if_template(beginning, error);
}

// What some files held.
struct Found {
  bool manifest = false;
  bool scenario = false;
};

void read_objects(const ListedFile& file, Inventory& inventory, Notes& notes, Found& found) {
  std::vector<Value> kindless;  // items that came before their List's `kind`
  DocumentVisitor visitor;
  visitor.item = [&](Value item, const Value& head) {
    const std::string_view kind =
        item["spec"]["containers"].is_list() ? "Pod" : item_kind_of(head["kind"].text());
    if (inventory.add(item, kind, file.name_space)) {
      found.manifest = true;
    } else if (item["metadata"].is_map()) {
      inventory.count(item);
      kindless.push_back(std::move(item));
    }
  };
  visitor.document = [&](Value document) {
    std::vector<Value> items = std::exchange(kindless, {});
    if (!items.empty() && document.is_map()) document.set("items", Value::list(std::move(items)));
    if (inventory.add(document, "", file.name_space)) found.manifest = true;
    if (document.find("nodeGroups") || document.find("workloads") || document.find("events"))
      found.scenario = true;
  };
  // `helm template` prints such files, and kubectl takes the last value.
  constexpr int kDuplicatesNamed = 100;
  int duplicates = 0;
  visitor.duplicate = [&](const Member& repeated) {
    if (++duplicates > kDuplicatesNamed) return;
    notes.warnings.add_at(repeated.value.where(), "duplicate key; the last value is used.", repeated.key);
  };
  visit_yaml_file(file.path, visitor, explain_syntax);
}

void read_unless_foreign(const ListedFile& file, Inventory& inventory, Notes& notes, Found& found) {
  const int64_t admitted_before = inventory.admitted();
  try {
    read_objects(file, inventory, notes, found);
  } catch (const NotYaml&) {
    if (!file.may_be_foreign || inventory.admitted() > admitted_before || mentions_scaling(file.path)) throw;
    notes.warnings.add_at({file.path}, "skipped: not YAML, and without a word about scaling.");
  }
}

}  // namespace

void read_paths(const std::vector<std::string>& paths, Inventory& inventory, Notes& notes) {
  FileLister lister(notes);
  for (const std::string& path : paths) {
    const Listing listing = lister.list(path);
    Found found{.manifest = listing.has_more};
    for (const ListedFile& file : listing.files) read_unless_foreign(file, inventory, notes, found);
    if (found.manifest) continue;
    // A few lines of a log can happen to be YAML.
    refuse_if_log(peek_file(path, limits::kLineBytes), path, "a manifest");
    if (found.scenario) {
      throw InputError({display_name(path)}, "it holds no manifests, but what looks like a scenario",
                       "A scenario is named without an option, as in `scalerace run FILE`.");
    }
    throw InputError(
        {display_name(path)}, "it holds no manifests",
        "Give Kubernetes objects as YAML or JSON (`kubectl get ... -o yaml`), an eksctl configuration, the "
        "autoscaler's Helm values, or the output of `aws autoscaling describe-auto-scaling-groups`.");
  }
  inventory.report_skipped();
}

}  // namespace scalerace::manifests
