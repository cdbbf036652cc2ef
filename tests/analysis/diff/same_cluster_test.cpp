#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "analysis/diff/diff.h"
#include "tests/support/build_type.h"
#include "tests/support/files.h"

namespace scalerace {
namespace {

struct Spelling {
  bool reordered = false;
  bool renamed = false;
};

// The manifests of a cluster that is often unsound, so that the drills find much on both sides.
class RandomManifests {
 public:
  RandomManifests(uint32_t seed, Spelling spelling) : random_(seed), spelling_(spelling) {}

  std::string text() {
    std::vector<std::string> groups{group(0), group(1)};
    std::vector<std::string> objects;
    for (size_t number = 0; number < 5; ++number) add_workload(number, objects);
    if (spelling_.reordered) {
      std::ranges::reverse(groups);
      std::ranges::reverse(objects);
    }
    return fmt::format(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: c, region: "
        "eu-west-1}}\nmanagedNodeGroups: [{}]\n---\n{}\n",
        fmt::join(groups, ", "), fmt::join(objects, "\n---\n"));
  }

 private:
  std::string one_of(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  // The new names sort the other way round.
  std::string group_name(size_t number) const {
    return std::array{"blue", "green", "white", "red"}.at(number + (spelling_.renamed ? 2 : 0));
  }
  std::string workload_name(size_t number) const {
    return spelling_.renamed ? std::array{"zebra", "yak", "wolf", "viper", "toad"}.at(number)
                             : std::array{"ant", "bee", "cat", "dog", "eel"}.at(number);
  }

  std::string group(size_t number) {
    std::string fields = "name: " + group_name(number);
    fields += ", instanceType: " + one_of({"m5.large", "m5.xlarge"});
    fields += ", " + one_of({"minSize: 1, maxSize: 3", "minSize: 3, maxSize: 9", "minSize: 2, maxSize: 2"});
    return "{" + fields + one_of({"", ", spot: true", ", availabilityZones: [eu-west-1a]"}) + "}";
  }

  void add_workload(size_t number, std::vector<std::string>& objects) {
    const std::string name = workload_name(number);
    const auto add = [&](const char* api, const char* kind, const std::string& spec) {
      objects.push_back(fmt::format("{{apiVersion: {}, kind: {}, metadata: {{name: {}}}, spec: {{{}}}}}", api,
                                    kind, name, spec));
    };
    const std::string selector = "selector: {matchLabels: {app: " + name + "}}";
    const std::string replicas = one_of({"1", "2", "4"});
    const std::string cpu = one_of({"100m", "500m", "900m"});
    const std::string placement =
        one_of({"", "", "nodeSelector: {eks.amazonaws.com/nodegroup: " + group_name(1) + "}, "});
    const std::string sidecar = one_of({"", "", ", {name: proxy, resources: {requests: {cpu: 10m}}}"});
    add("apps/v1", "Deployment",
        fmt::format("replicas: {0}, {1}, template: {{metadata: {{labels: {{app: {2}}}}}, spec: "
                    "{{{3}containers: [{{name: {2}, resources: {{requests: {{cpu: {4}}}}}}}{5}]}}}}",
                    replicas, selector, name, placement, cpu, sidecar));
    if (const std::string budget = one_of({"", "", "minAvailable: 1", "maxUnavailable: 1"}); !budget.empty())
      add("policy/v1", "PodDisruptionBudget", budget + ", " + selector);
    if (const std::string most = one_of({"", "4", "12"}); !most.empty()) {
      add("autoscaling/v1", "HorizontalPodAutoscaler",
          fmt::format("scaleTargetRef: {{kind: Deployment, name: {}}}, minReplicas: {}, maxReplicas: {}",
                      name, replicas, most));
    }
  }

  std::mt19937 random_;
  Spelling spelling_;
};

TEST_CASE("a cluster is never worse than itself, reordered or renamed") {
  const testing::ScratchFolder folder;
  for (uint32_t seed = 1; seed <= (testing::is_optimised() ? 12 : 1); ++seed) {
    const std::string base = folder.write("base.yaml", RandomManifests(seed, {}).text());
    for (const Spelling spelling :
         {Spelling{}, Spelling{.reordered = true}, Spelling{.reordered = seed % 2 == 0, .renamed = true}}) {
      const std::string text = RandomManifests(seed, spelling).text();
      INFO(text);
      // With seeds given, the drills run even if no setting changed.
      const DiffResult result =
          diff(
              {.base = {base}, .head = {folder.write("head.yaml", text)}, .rules = {.seeds = Seeds{seed, 1}}},
              {})
              .value();
      REQUIRE(!result.drills.trials.empty());
      CHECK(!result.worse());
      CHECK(result.unjudged().empty());
      CHECK(result.changes.empty() == !spelling.renamed);
    }
  }
}

}  // namespace
}  // namespace scalerace
