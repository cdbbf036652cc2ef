#include <doctest/doctest.h>

#include "models/autoscaler/settings.h"
#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

const std::string kShop =
    "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: shop, version: '1.30'}, "
    "nodeGroups: [{name: apps, instanceType: m5.xlarge, minSize: 1, maxSize: 5, "
    "iam: {withAddonPolicies: {autoScaler: true}}}]}";
const std::string kDiscovery = "autoDiscovery: {clusterName: shop}";

std::string flux(const std::string& version, const std::string& more = "values: {" + kDiscovery + "}") {
  return "{kind: HelmRelease, spec: {chart: {spec: {chart: cluster-autoscaler, version: '" + version +
         "'}}, " + more + "}}";
}

std::string argo(const std::string& helm) {
  return "{kind: Application, spec: {source: {chart: cluster-autoscaler, targetRevision: 9.45.0, helm: {" +
         helm + "}}}}";
}

std::string autoscaler_deployment(const std::string& name, const std::string& replicas,
                                  const std::string& tag) {
  return "{kind: Deployment, metadata: {name: " + name + "}, spec: {replicas: " + replicas +
         ", template: {spec: {containers: [{image: 'cluster-autoscaler:" + tag + "'}]}}}}";
}

Duration unneeded_time_under(Texts files) {
  files.push_back(kShop);
  return load_texts(files).groups.at(0).settings.get<autoscaler::GroupFlags>().unneeded_time;
}

}  // namespace

TEST_CASE("no group is autoscaled where the chart deploys no autoscaler") {
  const auto is_autoscaled = [](const std::string& file) {
    return load_texts({kShop, file}).groups.at(0).autoscaled;
  };
  CHECK(is_autoscaled(kDiscovery));
  CHECK_FALSE(is_autoscaled("extraArgs: {scale-down-unneeded-time: 1m}"));
  CHECK_FALSE(is_autoscaled("{autoDiscovery: {clusterName: ''}, autoscalingGroups: []}"));
  CHECK_FALSE(is_autoscaled(flux("9.45.0", "")));
  CHECK_FALSE(is_autoscaled("{replicaCount: 0, " + kDiscovery + "}"));
  CHECK_FALSE(is_autoscaled(
      argo("valuesObject: {" + kDiscovery + "}, parameters: [{name: replicaCount, value: '0'}]")));
  CHECK_FALSE(is_autoscaled(autoscaler_deployment("ca", "0", "v1.30.0")));
  CHECK(mentions(load_texts({kShop, "extraArgs: {expander: random}"}).warnings,
                 "2.yaml:1: the chart deploys no autoscaler"));
}

TEST_CASE("without a tag the autoscaler is the one of the chart's version") {
  const std::vector<std::pair<std::string, std::string>> rows{{"9.59.0", "1.35.0"},
                                                              {"9.37.0", "1.30.0"},
                                                              {"9.36.9", "1.29.0"},
                                                              {"v9.29.0", "1.27.1"},
                                                              {"9.29.x", "1.27.2"},
                                                              {"~9.29.0", "1.27.2"},
                                                              {"^9.29.0", "1.35.0"},
                                                              {">= 9.0.0, < 9.38.0", "1.30.0"},
                                                              {"9.1 - 9.34", "1.28.2"},
                                                              {"9.14.0 || 9.25.0", "1.24.0"},
                                                              {"", "1.35.0"}};
  for (const auto& [chart, image] : rows)
    CHECK(to_string(load_texts({kShop, flux(chart)}).settings.get<autoscaler::Settings>().version) == image);
  CHECK(mentions(load_texts({kShop, flux("9.x")}).assumptions, "the newest that is known"));
  CHECK(mentions(load_texts({kShop, kDiscovery}).assumptions, "unknown without the chart's version"));
  CHECK(load_texts({kShop, argo("valuesObject: {" + kDiscovery + "}")})
            .settings.get<autoscaler::Settings>()
            .version == Version{1, 32, 0});
  CHECK(load_texts({kShop, flux("9.59.0"), "{image: {tag: v1.31.2}, " + kDiscovery + "}"})
            .settings.get<autoscaler::Settings>()
            .version == Version{1, 31, 2});
}

TEST_CASE("a release's parameters beat its values, and those beat the files that it names") {
  const auto after = [](const std::string& time) {
    return "{" + kDiscovery + ", extraArgs: {scale-down-unneeded-time: " + time + "}}";
  };
  const std::string parameters = "parameters: [{name: extraArgs.scale-down-unneeded-time, value: 1m}]";
  CHECK(unneeded_time_under({argo("values: '" + after("3m") + "', " + parameters)}) == 1min);
  CHECK(unneeded_time_under({argo("values: '" + after("3m") + "', valuesObject: {" + kDiscovery + "}")}) ==
        10min);
  CHECK(unneeded_time_under({argo("valueFiles: [v.yaml], valuesObject: " + after("2m")), after("4m")}) ==
        2min);
  CHECK(unneeded_time_under({argo("valueFiles: [v.yaml]"), after("4m")}) == 4min);
  CHECK(unneeded_time_under({"{kind: Application, spec: {sources: [{ref: values}, {chart: "
                             "cluster-autoscaler, helm: {valuesObject: " +
                             after("2m") + "}}]}}"}) == 2min);
  CHECK(
      unneeded_time_under(
          {"{kind: Application, spec: {source: {path: charts/cluster-autoscaler, helm: {parameters: [{name: "
           "cluster-autoscaler.extraArgs.scale-down-unneeded-time, value: 1m}]}}}}",
           "cluster-autoscaler: " + after("4m")}) == 1min);
  CHECK(unneeded_time_under({"{apiVersion: helm.cattle.io/v1, kind: HelmChart, spec: {chart: "
                             "cluster-autoscaler, valuesContent: '" +
                             after("3m") + "', set: {extraArgs.scale-down-unneeded-time: 1m}}}"}) == 1min);
}

TEST_CASE("a parameter is read as by Helm's --set") {
  const Scenario scenario =
      load_texts({argo("valuesObject: {autoscalingGroups: [{name: a, minSize: 0, maxSize: 0}]}, parameters: "
                       "[{name: 'autoscalingGroups[0].name', value: b}, "
                       "{name: customArgs, value: '{--scan-interval=5s,--expander=most-pods}'}, {name: "
                       "extraArgs.balance-similar-node-groups, value: 'null'}]")});
  CHECK(bounds_of(scenario) == "b 0-0 at 0");
  CHECK(scenario.settings.get<autoscaler::Settings>().flags.scan_interval == 5s);
  CHECK(scenario.settings.get<autoscaler::Settings>().flags.expander == Texts{"most-pods"});
  CHECK(scenario.settings.get<autoscaler::Settings>().flags.balance_similar_groups);
  for (const std::string name : {"", "a..b", "a[x]", "a[99999999]"})
    CHECK(mentions(error_of_texts({argo("parameters: [{name: '" + name + "', value: v}]")}),
                   "the path of a Helm value"));
}

TEST_CASE("values that cannot be read stop the run, unless that is allowed") {
  const std::string release = flux("9.45.0", "valuesFrom: [{kind: ConfigMap, name: v}]");
  CHECK(error_of_texts({kShop, release})
            .starts_with("2.yaml:1: `helm.valuesFrom`: the autoscaler's values there are not read"));
  CHECK(mentions(error_of_texts({kShop, argo("valueFiles: [v.yaml]")}), "`helm.valueFiles`"));
  CHECK(mentions(error_of_texts({kShop, flux("9.45.0", "postRenderers: [{kustomize: {}}]")}),
                 "`helm.postRenderers`"));
  const Scenario allowed = load_texts({kShop, release}, {"allowIgnored=[helm.valuesFrom]"});
  CHECK(allowed.groups.at(0).autoscaled);
  CHECK(mentions(ignored_named(allowed, "helm.valuesFrom").why, "not read"));
}

TEST_CASE("a second autoscaler stops the run, unless it has no replicas") {
  const std::string running = autoscaler_deployment("b", "1", "v1.31.0");
  CHECK(mentions(error_of_texts({kShop, autoscaler_deployment("a", "1", "v1.29.0"), running}),
                 "`autoscaler.second`"));
  CHECK(load_texts({kShop, autoscaler_deployment("a", "0", "v1.29.0"), running})
            .settings.get<autoscaler::Settings>()
            .version == Version{1, 31, 0});
}

TEST_CASE("every client takes the rates and bursts that client-go does") {
  CHECK(load_texts({kShop, "{" + kDiscovery + ", extraArgs: {kube-client-qps: -1}}"})
            .settings.get<autoscaler::Settings>()
            .flags.client.qps == -1);
  for (const std::string flag :
       {"autoscaler.flags.kube-client-", "autoscaler.flags.control-apiserver-", "hpa.flags.kube-api-",
        "mcm.flags.kube-api-", "mcm.machineControllerFlags.kube-api-"}) {
    CHECK(error_of_texts({kShop}, {flag + "qps=-1", flag + "burst=-1"}) == "");
    CHECK(error_of_texts({kShop}, {flag + "qps=0", flag + "burst=0"}) == "");
    CHECK(mentions(error_of_texts({kShop}, {flag + "burst=0"}), "Give at least 1"));
    CHECK(mentions(error_of_texts({kShop}, {flag + "qps=0.0000001"}), "Give at least 0.001"));
  }
}

}  // namespace scalerace::testing
