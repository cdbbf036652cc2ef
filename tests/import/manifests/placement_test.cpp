#include <doctest/doctest.h>

#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

constexpr const char* kZonalPools =
    R"({kind: ClusterConfig, apiVersion: eksctl.io/v1alpha5, metadata: {name: c, region: r},
  nodeGroups: [{name: a, availabilityZones: [r-1a]}, {name: b, availabilityZones: [r-1b]}]})";
constexpr const char* kStore = R"({kind: StatefulSet, metadata: {name: db}, spec: {replicas: 3,
  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, template: {spec: {containers: [{}]}},
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}]}})";

std::string default_class(const std::string& fields) {
  return "{kind: StorageClass, metadata: {name: c, annotations: "
         "{storageclass.kubernetes.io/is-default-class: 'true'}}, " +
         fields + "}";
}

std::string volume_of(const std::string& claim, const std::string& key, const std::string& value) {
  return "{kind: PersistentVolume, metadata: {name: pv-" + claim +
         "}, spec: {claimRef: {namespace: default, name: " + claim +
         "}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: " + key +
         ", operator: In, values: [" + value + "]}]}]}}}}";
}

std::string needing(const std::string& kind, const std::string& term) {
  return deployment(
      "web", 1, "1",
      "affinity: {" + kind + ": {requiredDuringSchedulingIgnoredDuringExecution: [" + term + "]}}");
}

TEST_CASE("each ordinal's volume gives its zone, and the class says how new ones are made") {
  const std::string key = "topology.ebs.csi.aws.com/zone";
  const Scenario scenario = load_texts(
      {kZonalPools, kStore, volume_of("data-db-0", key, "r-1b"), volume_of("data-db-2", key, "r-1a, r-1b"),
       volume_of("data-db-x", key, "r-1c"),
       default_class("provisioner: ebs.csi.aws.com, allowedTopologies: [{matchLabelExpressions: [{key: " +
                     key + ", values: [r-1a]}]}]")});
  const VolumeClaim& claim = scenario.workloads.at(0).claim_templates.at(0);
  CHECK(claim.zones == Texts{"r-1b", "", "r-1a__r-1b"});
  CHECK(claim.allowed_zones == Texts{"r-1a"});
  CHECK(claim.topology_key == key);
  CHECK(claim.immediate);
  CHECK(claim.deleted_when_scaled);
  CHECK(scenario.ignored.empty());
  CHECK_FALSE(mentions(scenario.warnings, "stay pending"));
}

TEST_CASE("a volume is zonal unless its class says otherwise, and a local one is reported") {
  const Scenario unknown = load_texts({kZonalPools, kStore});
  CHECK_FALSE(unknown.workloads.at(0).claim_templates.at(0).immediate);
  CHECK(mentions(unknown.assumptions, "taken to be zonal"));
  CHECK(load_texts({kZonalPools, kStore, default_class("provisioner: efs.csi.aws.com")})
            .workloads.at(0)
            .claim_templates.empty());
  const Scenario local =
      load_texts({kZonalPools, kStore, volume_of("data-db-0", "kubernetes.io/hostname", "n1")});
  CHECK(ignored_named(local, "workloads.db.volumes").hard_placement_rule);
}

TEST_CASE("replicas that share a ReadWriteOnce claim are reported") {
  const auto is_reported = [](int replicas, const std::string& mode) {
    const std::string web =
        deployment("web", replicas, "1", "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]");
    const std::string claim =
        "{kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [" + mode + "]}}";
    return mentions(load_texts({kZonalPools, web, claim}).assumptions, "Multi-Attach");
  };
  CHECK(is_reported(2, "ReadWriteOnce"));
  CHECK_FALSE(is_reported(1, "ReadWriteOnce"));
  CHECK_FALSE(is_reported(2, "ReadWriteMany"));
}

TEST_CASE("a rule that no node could meet is a warning") {
  const auto warnings = [](const std::string& one, const std::string& other) {
    return load_texts({kZonalPools, one, other}).warnings;
  };
  CHECK(mentions(warnings(kStore, volume_of("data-db-1", "topology.kubernetes.io/zone", "r-1c")),
                 "in a zone of the volume `data`"));
  const std::string cache = deployment("cache", 1, "1");
  const std::string near_cache =
      "{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}";
  CHECK_FALSE(mentions(warnings(needing("podAffinity", near_cache), cache), "stay pending"));
  CHECK(mentions(warnings(needing("podAffinity", near_cache), kStore), "that their affinity requires"));
  CHECK(mentions(warnings(needing("podAffinity", "{topologyKey: rack, labelSelector: {}}"), cache),
                 "the label `rack`"));
  // Without a selector, a term selects no pod.
  CHECK(mentions(warnings(needing("podAffinity", "{topologyKey: kubernetes.io/hostname}"), cache),
                 "that their affinity requires"));
  CHECK(mentions(warnings("{kind: Deployment, metadata: {name: w}, spec: {template: {spec: {containers: "
                          "[{ports: [{hostPort: 80}]}]}}}}",
                          "{kind: DaemonSet, metadata: {name: d}, spec: {template: {spec: {hostNetwork: "
                          "true, containers: [{ports: [{containerPort: 80}]}]}}}}"),
                 "a DaemonSet has their host port"));
}

TEST_CASE("only the labels that a selector reads are kept, and old names under allowIgnored still load") {
  const Scenario scenario = load_texts(
      {needing("podAntiAffinity",
               "{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}, "
               "namespaceSelector: {matchLabels: {team: a}}}"),
       "{kind: Deployment, metadata: {name: db}, spec: {template: {metadata: {labels: {app: db, chart: v1}}, "
       "spec: {containers: [{}]}}}}",
       "{kind: Namespace, apiVersion: v1, metadata: {name: default, labels: {team: a, owner: b}}}"},
      {"allowIgnored=[workloads.web.affinity.podAntiAffinity.required.labelSelector, workloads.db.volumes]"});
  CHECK(workload_named(scenario, "db").labels == Labels{{"app", "db"}});
  CHECK(workload_named(scenario, "db").namespace_labels == Labels{{"team", "a"}});
  CHECK(scenario.ignored.empty());
}

}  // namespace
}  // namespace scalerace::testing
