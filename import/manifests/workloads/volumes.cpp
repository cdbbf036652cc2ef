// PersistentVolumeClaims, PersistentVolumes and StorageClasses, as far as they tie a pod to a zone.

#include <fmt/ranges.h>

#include "import/manifests/workloads/workloads.h"

namespace scalerace::manifests {
namespace {

// What the manifests say of one claim's volume, or of those that its class makes.
struct VolumeTopology {
  enum Kind { kUnknown, kZonal, kAnywhere, kOnOneNode };

  Kind kind = kUnknown;
  std::string key{kZoneLabel};
  std::vector<std::string> zones;
};

bool names_a_zone(std::string_view key) { return key.ends_with("/zone"); }
bool names_a_node(std::string_view key) {
  return key.ends_with("/hostname") || key.ends_with("/node") || key.ends_with("/nodename");
}

// Of a volume's node affinity or a class's allowedTopologies. A region is the same for all nodes.
VolumeTopology topology_in(const Value& terms, const char* list) {
  VolumeTopology found{VolumeTopology::kAnywhere};
  for (const Value& term : terms.items()) {
    for (const Value& requirement : term[list].items()) {
      const std::string& key = requirement["key"].text();
      if (names_a_node(key)) return {VolumeTopology::kOnOneNode};
      if (!names_a_zone(key) || !is_one_of(requirement["operator"].text(), {"", "In"})) continue;
      if (found.kind == VolumeTopology::kAnywhere) found = {VolumeTopology::kZonal, key};
      for (const Value& zone : requirement["values"].items()) {
        // Azure gives a disk without a zone an empty one.
        if (!zone.text().empty() && std::ranges::count(found.zones, zone.text()) == 0)
          found.zones.push_back(zone.text());
      }
    }
  }
  return found.zones.empty() ? VolumeTopology{VolumeTopology::kAnywhere} : found;
}

VolumeTopology topology_of_volume(const Value& volume) {
  VolumeTopology found =
      topology_in(volume["spec"]["nodeAffinity"]["required"]["nodeSelectorTerms"], "matchExpressions");
  const Value& labels = volume["metadata"]["labels"];
  const Value label = first_given({labels[kZoneLabel], labels[kOldZoneLabel]});
  if (found.kind != VolumeTopology::kAnywhere || label.text().empty()) return found;
  return {.kind = VolumeTopology::kZonal, .zones = {label.text()}};
}

VolumeTopology topology_of_class(const Value& storage_class) {
  const std::string& provisioner = storage_class["provisioner"].text();
  const auto is_any_of = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(provisioner, part); });
  };
  if (is_any_of({"no-provisioner", "local", "topolvm", "hostpath"})) return {VolumeTopology::kOnOneNode};
  VolumeTopology allowed = topology_in(storage_class["allowedTopologies"], "matchLabelExpressions");
  if (allowed.kind != VolumeTopology::kAnywhere) return allowed;
  if (is_any_of({"efs", "nfs", "file", "ceph", "rbd", "smb", "fsx", "longhorn", "blob", "gcsfuse", "s3."}) ||
      storage_class["sku"].text().ends_with("_ZRS"))
    return {VolumeTopology::kAnywhere};
  return {is_any_of({"ebs", "gce-pd", "pd.csi", "disk", "cinder"}) ? VolumeTopology::kZonal
                                                                   : VolumeTopology::kUnknown};
}

// For a live pod `db-2` with the claim `data-db-2`, what the claims of its siblings start with: `data-db-`.
// Empty if the claim is not named after the pod.
std::string numbered_prefix(const Workload& workload, const std::string& claim) {
  const std::string& pod = workload.pod["metadata"]["name"].text();
  const size_t position = claim.rfind(pod);
  if (!workload.is_inferred || !contains(pod, "-") || value_of(after_last(pod, '-')) < 0 ||
      position == std::string::npos)
    return "";
  return fmt::format("{}{}-", claim.substr(0, position), before_last(pod, '-'));
}

class VolumeReader {
 public:
  explicit VolumeReader(Reading& reading) : reading_(reading) {
    for (const auto& [id, volume] : reading.inventory.all("PersistentVolume")) {
      const Value& claim = volume["spec"]["claimRef"];
      const std::string& name_space = claim["namespace"].text();
      if (claim.is_map() && volume["phase"].text() != "Released")
        volumes_[{name_space.empty() ? "default" : name_space, claim["name"].text()}] =
            topology_of_volume(volume);
    }
    for (const auto& [id, claim] : reading.inventory.all("PersistentVolumeClaim")) add_bound_claim(id, claim);
    for (const auto& [id, one] : reading.inventory.all("StorageClass")) {
      if (is_true(one["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"]))
        default_class_ = one;
    }
  }

  void read(const ObjectId& id, Workload& workload) {
    const Value& spec = workload.object["spec"];
    std::set<std::string> templates;
    for (const Value& claim : spec["volumeClaimTemplates"].items()) {
      if (id.kind != "StatefulSet" && workload.fields["kind"].text() != "StatefulSet") continue;
      const std::string& name = *templates.insert(claim["metadata"]["name"].text()).first;
      const std::string& own_prefix = claim["metadata"]["generateName"].text();
      add_template(id, workload, name, own_prefix.empty() ? fmt::format("{}-{}-", name, id.name) : own_prefix,
                   claim);
    }
    for (const Value& volume : workload.pod["spec"]["claimedVolumes"].items()) {
      if (templates.contains(volume["name"].text())) continue;
      const Value name = reading_.needed.value_in(volume["persistentVolumeClaim"], "claimName");
      if (!name.text().empty()) add_claim(id, workload, name);
      if (volume.find("ephemeral")) check_ephemeral(workload, volume["ephemeral"]["volumeClaimTemplate"]);
    }
  }

 private:
  using ClaimName = std::pair<std::string, std::string>;

  // Without its volume, a claim may still name the node that it was made for.
  void add_bound_claim(const ObjectId& id, const Value& claim) {
    const Value volume =
        reading_.inventory.find({"default", claim["spec"]["volumeName"].text(), "PersistentVolume"});
    const std::string& node = claim["metadata"]["annotations"]["volume.kubernetes.io/selected-node"].text();
    const Value zone = reading_.inventory.find({"default", node, "Node"})["metadata"]["labels"][kZoneLabel];
    if (!volume.is_null()) {
      volumes_[{id.name_space, id.name}] = topology_of_volume(volume);
    } else if (zone.is_scalar() && topology_of_class(class_of(claim)).kind == VolumeTopology::kZonal) {
      volumes_.try_emplace({id.name_space, id.name},
                           VolumeTopology{.kind = VolumeTopology::kZonal, .zones = {zone.text()}});
    }
  }

  Value class_of(const Value& claim) const {
    const Value& name = claim["spec"]["storageClassName"];
    return name.is_null() ? default_class_
                          : reading_.inventory.find({"default", name.text(), "StorageClass"});
  }

  Value claim_named(const ObjectId& owner, const std::string& name) const {
    return reading_.inventory.find({owner.name_space, name, "PersistentVolumeClaim"});
  }

  void ignore(const Workload& workload, const char* why, const Value& source) {
    const std::string name = fmt::format("workloads.{}.volumes", workload.name);
    if (ignored_.insert(name).second) reading_.notes.ignore_hard_rule(name, why, source);
  }

  // The fields that a claim and a template share. Null if the volumes tie a pod to no zone.
  // `existing` is one of them, if there is any.
  Value describe(const Workload& workload, const Value& claim, const VolumeTopology& existing,
                 const Value& name) {
    const Value storage_class = class_of(claim);
    const VolumeTopology made = topology_of_class(storage_class);
    const VolumeTopology& known = existing.kind != VolumeTopology::kUnknown ? existing : made;
    const auto is_shared = [](const Value& mode) { return mode.text().ends_with("Many"); };
    if (known.kind == VolumeTopology::kOnOneNode)
      ignore(workload, "a local volume does not tie its pod to one node", name);
    if (is_any(known.kind, VolumeTopology::kOnOneNode, VolumeTopology::kAnywhere) ||
        (known.kind == VolumeTopology::kUnknown &&
         std::ranges::any_of(claim["spec"]["accessModes"].items(), is_shared)))
      return {};
    if (existing.kind == VolumeTopology::kUnknown) note_assumption(workload, claim, storage_class, made);
    Value fields = Value::map({{"name", name}, {"topologyKey", text_at(known.key, name)}}).placed_at(name);
    if (!storage_class.is_null() && claim["spec"]["volumeName"].text().empty())
      fields.set("volumeBindingMode",
                 first_given({storage_class["volumeBindingMode"], text_at("Immediate", storage_class)}));
    for (const std::string& zone : made.zones)
      fields.edit("allowedZones").push_back(text_at(zone, storage_class));
    return fields;
  }

  void note_assumption(const Workload& workload, const Value& claim, const Value& storage_class,
                       const VolumeTopology& made) {
    Remarks& assumptions = reading_.notes.assumptions;
    if (storage_class.is_null() || !claim["spec"]["volumeName"].text().empty()) {
      assumptions.add_about(
          workload.name,
          "a volume's PersistentVolume or StorageClass is not given, so it is taken to be zonal, in "
          "the zone where its pod first runs.");
    } else if (made.kind == VolumeTopology::kUnknown) {
      assumptions.add_about(workload.name, fmt::format("the volumes of {} are taken to be zonal.",
                                                       backticked(storage_class["provisioner"].text())));
    }
  }

  void note_sharing(const Workload& workload, const Value& claim) {
    const auto is_for_one_node = [](const Value& mode) { return mode.text() == "ReadWriteOnce"; };
    if (reading_.needed.count_in(workload.object["spec"], "replicas").value_or(1) <= 1 ||
        std::ranges::none_of(claim["spec"]["accessModes"].items(), is_for_one_node))
      return;
    reading_.notes.assumptions.add_about(
        workload.name,
        "the pods share a ReadWriteOnce claim, and are taken to run on any node of its zone. In a real "
        "cluster, those on a second node wait with a Multi-Attach error.");
  }

  void add_claim(const ObjectId& id, Workload& workload, const Value& name) {
    const Value claim = claim_named(id, name.text());
    // A live pod of a StatefulSet shows the claim of its own ordinal.
    const std::string prefix = numbered_prefix(workload, name.text());
    if (!prefix.empty() && workload.fields["kind"].text() == "StatefulSet") {
      const std::string suffix = "-" + workload.pod["metadata"]["name"].text();
      const size_t length = name.text().size() - (name.text().ends_with(suffix) ? suffix.size() : 0);
      return add_template(id, workload, name.text().substr(0, length), prefix, claim);
    }
    const auto bound = volumes_.find({id.name_space, name.text()});
    const VolumeTopology existing = bound != volumes_.end() ? bound->second : VolumeTopology();
    const auto is_for_one_pod = [](const Value& mode) { return mode.text() == "ReadWriteOncePod"; };
    if (id.kind != "Pod" && std::ranges::any_of(claim["spec"]["accessModes"].items(), is_for_one_pod))
      ignore(workload, "several pods may use a ReadWriteOncePod claim at once", name);
    Value fields = describe(workload, claim, existing, name);
    const auto is_same = [&](const Value& other) { return other["name"].text() == name.text(); };
    if (fields.is_null() || std::ranges::any_of(workload.fields["volumeClaims"].items(), is_same)) return;
    if (workload.has_custom_controller && workload.live_replicas > 1)
      return ignore(workload, "one pod stands for all, so their own volumes do not tie them to zones", name);
    note_sharing(workload, claim);
    if (!existing.zones.empty()) fields.set("zone", zones_at(existing, name));
    workload.fields.edit("volumeClaims").push_back(std::move(fields));
  }

  void add_template(const ObjectId& id, Workload& workload, const std::string& name,
                    const std::string& prefix, const Value& claim) {
    const Value source = text_at(name.empty() ? "unnamed" : name, first_given({claim, workload.object}));
    const Value& spec = workload.object["spec"];
    const std::map<int64_t, VolumeTopology> existing =
        by_ordinal(id.name_space, prefix, reading_.needed.count_in(spec["ordinals"], "start").value_or(0));
    Value fields =
        describe(workload, claim, existing.empty() ? VolumeTopology() : existing.begin()->second, source);
    if (fields.is_null()) return;
    for (const auto& [ordinal, volume] : existing) {
      Value& zones = fields.edit("zones");
      // An operator's numbers need not start at 0, and it never uses one again.
      while (!workload.has_custom_controller && std::ssize(zones.items()) < ordinal)
        zones.push_back(text_at("", source));
      zones.push_back(zones_at(volume, source));
    }
    put(fields, "whenScaled", spec["persistentVolumeClaimRetentionPolicy"]["whenScaled"]);
    workload.fields.edit("volumeClaimTemplates").push_back(std::move(fields));
  }

  // The volumes of the claims that are called `prefix` and a number. Other claims can have such a name by
  // chance.
  std::map<int64_t, VolumeTopology> by_ordinal(const std::string& name_space, const std::string& prefix,
                                               int start) const {
    constexpr int kLongestGap = 1000;
    std::map<int64_t, VolumeTopology> found;
    for (auto next = volumes_.lower_bound({name_space, prefix});
         next != volumes_.end() && next->first.first == name_space && next->first.second.starts_with(prefix);
         ++next) {
      const std::string number = next->first.second.substr(prefix.size());
      if (!number.empty() && number.size() < 7 && std::ranges::all_of(number, is_digit) &&
          std::stoi(number) >= start)
        found.emplace(std::stoi(number) - start, next->second);
    }
    found.erase(found.upper_bound(std::ssize(found) + kLongestGap), found.end());
    return found;
  }

  static Value zones_at(const VolumeTopology& volume, const Value& source) {
    return text_at(fmt::to_string(fmt::join(volume.zones, kZoneSeparator)), source);
  }

  // Each pod gets a new volume, which can follow it anywhere unless its class says otherwise.
  void check_ephemeral(const Workload& workload, const Value& claim) {
    const Value storage_class = class_of(claim);
    const VolumeTopology made = topology_of_class(storage_class);
    if (made.kind == VolumeTopology::kZonal &&
        (!made.zones.empty() || storage_class["volumeBindingMode"].text() != "WaitForFirstConsumer"))
      ignore(workload, "the class of an ephemeral volume does not choose its pod's zone", claim);
  }

  Reading& reading_;
  std::map<ClaimName, VolumeTopology> volumes_;  // of the claims that are bound
  Value default_class_;
  std::set<std::string> ignored_;
};

}  // namespace

bool has_numbered_claims(const Workload& workload) {
  return std::ranges::any_of(workload.pod["spec"]["claimedVolumes"].items(), [&](const Value& volume) {
    return !numbered_prefix(workload, volume["persistentVolumeClaim"]["claimName"].text()).empty();
  });
}

void read_volumes(Workloads& workloads, Reading& reading) {
  VolumeReader reader(reading);
  for (auto& [id, workload] : workloads) reader.read(id, workload);
}

}  // namespace scalerace::manifests
