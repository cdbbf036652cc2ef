#pragma once

#include <compare>

#include "import/manifests/notes.h"

namespace scalerace::manifests {

struct ObjectId {
  std::string name_space;
  std::string name;
  std::string kind;

  auto operator<=>(const ObjectId&) const = default;
};

using Objects = std::map<ObjectId, Value>;

// The live pods of one owner.
struct PodSet {
  std::set<std::string> names;
  std::pair<std::string, std::string> newest;  // its creation time and name
  Value pod;                                   // that pod
};

// The objects of all files that matter to scaling, each once and in an order that is not the files'.
// Pods are folded as they arrive, and environments, commands and secrets are not kept.
class Inventory {
 public:
  explicit Inventory(Notes& notes) : notes_(notes) {}

  // Takes a document or a List's item, whose kind may be only the `implied_kind`. Returns whether it was
  // a manifest of any kind. A `name_space` that is not empty replaces the object's own.
  bool add(const Value& document, std::string_view implied_kind, const std::string& name_space);

  // A document that is no manifest, such as a chart's values.
  void skip_without_kind(const Value& document);

  // One of Terraform's resources, whose type is its kind.
  void add_resource(const ObjectId& id, Value resource) { keep(id, std::move(resource)); }
  void add_helm_values(const Value& release) { admit(helm_values_.emplace_back(release)); }

  // Counts a value that is held in memory towards the limit, which it enforces.
  void count(const Value& held);
  // Rises with each addition that bears on scaling.
  int64_t admitted() const { return admitted_; }

  const Objects& all(std::string_view kind) const;
  Value find(const ObjectId& id) const;  // null if it is not given
  bool has(const ObjectId& id) const { return all(id.kind).contains(id); }
  const std::map<ObjectId, PodSet>& pods_by_owner() const { return pods_; }
  // These have no identity: several add up, in the order given. Helm values have the form of
  // `autoscaler_release_in`, with `isFile` if they stand alone.
  const std::vector<Value>& helm_values() const { return helm_values_; }
  const std::vector<Value>& cluster_configs() const { return cluster_configs_; }

  // Lists the objects that were passed over under `ignored`.
  void report_skipped() const;

 private:
  struct Skipped {
    std::string_view why;
    Objects parts;  // that may bear on scaling
  };

  static void add_part(Skipped& skipped, std::string_view why, const ObjectId& id, const Value& part);
  void admit(const Value& object);
  bool add_without_kind(const Value& document);
  void add_object(const ObjectId& id, const Value& object);
  void add_pod(const ObjectId& id, const Value& pod);
  void keep(const ObjectId& id, Value object);
  void keep_unless_hook(const ObjectId& id, Value object);
  void skip(const ObjectId& id, const Value& object);

  Notes& notes_;
  std::map<std::string, Objects, std::less<>> objects_;
  std::map<ObjectId, PodSet> pods_;
  std::vector<Value> helm_values_;
  std::vector<Value> cluster_configs_;
  std::map<std::string, Skipped> skipped_;  // by kind
  int64_t values_ = 0;
  int64_t admitted_ = 0;
  int64_t live_pods_ = 0;
};

// `Pod` for `PodList`; empty for a kind that is no list.
std::string_view item_kind_of(std::string_view list_kind);

// The owner that controls an object of the namespace, if any does.
std::optional<ObjectId> controller_of(const Value& object, const std::string& name_space);

// Streams the objects of files, folders and `-` into the inventory. Throws InputError.
// Returns the files that it read.
std::vector<std::string> read_paths(const std::vector<std::string>& paths, const std::string& unapplied_plan,
                                    Inventory& inventory, Notes& notes);

// The object less what is large or private: managed fields, other tools' annotations, environments,
// commands (but the autoscaler's), the contents of volumes, a node's images.
Value essentials_of(const Value& object, std::string_view kind);

// Whether those essentials are of an object that an API server has stored.
inline bool is_live(const Value& essentials) { return essentials.find("isLive") != nullptr; }

// kOps' InstanceGroup and Cluster. The inventory has them as `kOps KIND`, with the cluster's name for a
// namespace.
bool is_kops_object(const Value& object);
Value essentials_of_kops(const Value& object);

}  // namespace scalerace::manifests
