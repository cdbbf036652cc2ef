// Generated clusters with rules across workloads, while they scale, roll out, preempt, and lose nodes and
// zones.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "import/load.h"
#include "sim/random.h"
#include "tests/models/placement/plain_scheduler.h"
#include "tests/support/build_type.h"
#include "tests/support/simulated.h"

namespace scalerace::testing {
namespace {

class RandomRules {
 public:
  explicit RandomRules(uint64_t seed) : random_(seed) {}

  std::string scenario() {
    std::string text =
        "duration: 50m\nautoscaler: {flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: "
        "1m}}\nnodeGroups:\n";
    const bool on_aws = one_in(2);
    for (int group = 0; group < 4; ++group) {
      std::string place = on_aws && group == 0 ? "zones: [z0, z1, z2]" : fmt::format("zone: z{}", group % 3);
      if (on_aws) place += ", provider: aws-asg, managed: " + one_of({"true", "false"});
      text += fmt::format("  - {{name: g{}, {}, max: 4, size: {}, node: {{cpu: 4, memory: 8Gi, labels: {{",
                          group, place, random_.between(0, 2));
      text += one_of({"disk: ssd", "disk: hdd"});
      text += one_of({"", ", rack: r1", ", rack: r1", ", rack: r2"});
      text += group == 3 ? "}, taints: [{key: dedicated}]}}\n" : "}}}\n";
    }
    text +=
        "workloads:\n  - {name: agent, kind: DaemonSet, labels: {app: agent}, namespaceLabels: {team: "
        "default}, requests: {cpu: 100m}, hostPorts: [{port: 81}]}\n";
    for (int index = 0; index < kWorkloads; ++index) text += workload(index);
    text += "events:\n";
    for (int minute = 1; minute < 30; minute += 2) text += event(minute);
    return text;
  }

 private:
  static constexpr int kWorkloads = 6;

  std::string one_of(std::initializer_list<const char*> choices) {
    return std::data(choices)[random_.below(choices.size())];
  }
  bool one_in(uint64_t count) { return random_.below(count) == 0; }

  std::string term(const std::string& key) {
    std::string text = "topologyKey: " + key + ", labelSelector: ";
    text += one_of({"{matchLabels: {app: a}}", "{matchLabels: {app: b}}",
                    "{matchExpressions: [{key: app, operator: In, values: [a, c]}]}",
                    "{matchExpressions: [{key: app, operator: NotIn, values: [b, agent]}]}"});
    return text + one_of({"", "", ", matchLabelKeys: [tier]", ", matchLabelKeys: [pod-template-hash]"});
  }
  std::string any_key() {
    return one_of(
        {"kubernetes.io/hostname", "kubernetes.io/hostname", "topology.kubernetes.io/zone", "rack"});
  }

  std::string affinity_term() {
    std::string text = term(any_key());
    if (text.find("matchLabelKeys") == std::string::npos)
      text += one_of({"", "", ", mismatchLabelKeys: [tier]", ", mismatchLabelKeys: [pod-template-hash]"});
    return "{" + text +
           one_of({"", "", ", namespaces: [other]", ", namespaceSelector: {}",
                   ", namespaceSelector: {matchLabels: {team: default}}"}) +
           "}";
  }

  std::string affinity_terms(const char* field) {
    std::string terms = affinity_term();
    if (one_in(4)) terms += ", " + affinity_term();
    return fmt::format("      {}: {{requiredDuringSchedulingIgnoredDuringExecution: [{}]}}\n", field, terms);
  }

  std::string constraint() {
    std::string text = "      - {" + term(any_key());
    text += one_of({"", "", ", maxSkew: 2", ", minDomains: 3"});
    return text + one_of({"", ", nodeTaintsPolicy: Honor", ", nodeAffinityPolicy: Ignore"}) + "}\n";
  }

  std::string workload(int index) {
    std::string text = fmt::format("  - name: w{}\n    replicas: {}\n", index, random_.between(0, 3));
    text += fmt::format("    namespace: {0}\n    namespaceLabels: {{team: {0}}}\n",
                        one_of({"default", "default", "other"}));
    text += "    labels: {app: " + one_of({"a", "b", "c"});
    text += one_of({"}\n", ", tier: front}\n", ", tier: back}\n"});
    text += "    requests: {cpu: " + one_of({"200m", "1", "1500m"}) + "}\n";
    text += one_of({"", "", "    priority: 10\n"});
    text += one_of({"", "", "    nodeSelector: {disk: ssd}\n",
                    "    tolerations: [{key: dedicated, operator: Exists}]\n"});
    if (one_in(3))
      text += "    hostPorts: [{port: 80" +
              one_of({"", ", protocol: UDP", ", hostIP: 10.0.0.1", ", hostIP: 10.0.0.2"}) + "}]\n";
    text += "    affinity:\n";
    if (one_in(3)) text += affinity_terms("podAntiAffinity");
    if (one_in(5)) text += affinity_terms("podAffinity");
    if (one_in(3)) text += "    topologySpreadConstraints:\n" + constraint();
    if (text.ends_with("Honor}\n")) text += constraint();
    if (one_in(6)) return text + "    volumeClaims: [{name: shared}]\n";
    if (!one_in(3)) return text;
    text += "    kind: StatefulSet\n    podManagementPolicy: " + one_of({"Parallel", "OrderedReady"});
    return text + "\n    volumeClaimTemplates: [{name: data" +
           one_of(
               {"", ", zones: [z1, '', z0]", ", allowedZones: [z0, z2]", ", volumeBindingMode: Immediate"}) +
           "}]\n";
  }

  std::string event(int minute) {
    const std::string start = fmt::format("  - {{at: {}m, do: ", minute);
    const uint64_t workload = random_.below(kWorkloads);
    if (one_in(5)) return start + fmt::format("rollout, workload: w{}}}\n", workload);
    if (one_in(15)) return start + fmt::format("zone-outage, zone: z{}, for: 4m}}\n", workload % 3);
    if (one_in(4)) {
      return start + fmt::format("{}, nodeGroup: g{}}}\n",
                                 one_of({"lose-node", "cordon, for: 5m", "interrupt", "rollout"}),
                                 workload % 3);
    }
    return start + fmt::format("scale, workload: w{}, replicas: {}}}\n", workload, random_.between(0, 7));
  }

  Random random_;
};

// How often the properties were put to the test.
struct Occasions {
  int bindings = 0;
  int volume_reuses = 0;
};

void check_bindings(const std::string& text, const Simulated& run, Occasions& occasions) {
  const Scenario scenario = ScenarioSource::from_text(text).scenario();
  const Catalog catalog(scenario.groups, scenario.workloads);
  PlainScheduler plain(catalog);
  std::vector<Record> records = run.all<record::NodeChanged>();
  std::ranges::copy(run.all<record::PodChanged>(), std::back_inserter(records));
  std::ranges::sort(records, {}, &Record::id);
  Time last{};
  for (const Record& record : records) {
    // After the longest back-off, the scheduler has tried every pod that a change may have helped.
    if (record.at > std::exchange(last, record.at) + 11s)
      REQUIRE_MESSAGE(!plain.could_bind(), "before ", format_duration(record.at));
    if (const auto* node = record.as<record::NodeChanged>()) plain.on(*node);
    const auto* pod = record.as<record::PodChanged>();
    if (pod == nullptr) continue;
    occasions.bindings += int{pod->change == PodChange::kBound};
    REQUIRE_MESSAGE(plain.on(*pod) == "", catalog.spec(pod->workload).name, " at ",
                    format_duration(record.at));
  }
  occasions.volume_reuses += plain.volume_reuses();
}

TEST_CASE("no binding breaks a required rule or leaves a volume's zone, and no pod waits beside a place") {
  const uint64_t seeds = is_optimised() ? 200 : 40;
  Occasions occasions;
  for (uint64_t seed = 1; seed <= seeds; ++seed) {
    const std::string text = RandomRules(seed).scenario();
    INFO("seed ", seed, "\n", text);
    check_bindings(text, Simulated(text, "stock", seed), occasions);
  }
  CHECK(std::cmp_greater(occasions.bindings, 20 * seeds));
  CHECK(std::cmp_greater(occasions.volume_reuses, seeds));
}

TEST_CASE("with rules across workloads, skipping work leaves the digest alone") {
  for (uint64_t seed = 1; seed <= (is_optimised() ? 200 : 20); ++seed) {
    const std::string text = RandomRules(seed).scenario();
    INFO("seed ", seed, "\n", text);
    CHECK(Simulated(text, "stock", seed).result().digest ==
          Simulated(text, "stock", seed, true).result().digest);
  }
}

}  // namespace
}  // namespace scalerace::testing
