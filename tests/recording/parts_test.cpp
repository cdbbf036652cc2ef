#include <doctest/doctest.h>

#include "import/load.h"
#include "models/autoscaler/settings.h"
#include "recording/cloud/instances.h"
#include "recording/flags.h"
#include "recording/kube/manifests.h"
#include "recording/kube/request_path.h"
#include "recording/object_names.h"

namespace scalerace::recording {
namespace {

Scenario scenario_of(const std::string& yaml) { return ScenarioSource::from_text(yaml).scenario(); }

TEST_CASE("a request's path gives the resource and the method that a fault can name") {
  const auto path = [](const char* method, const char* target) { return RequestPath({method, target}); };
  const RequestPath update =
      path("PUT", "/apis/machine.sapcloud.io/v1alpha1/namespaces/x/machinesets/a/status");
  CHECK(update.resource == Resource::kMachineSets);
  CHECK(update.method == Method::kUpdateStatus);
  CHECK(update.name == "a");
  CHECK(path("POST", "/api/v1/namespaces/x/pods/p/eviction").method == Method::kEvict);
  CHECK(path("GET", "/apis/apps/v1/namespaces/x/statefulsets/db/scale").resource == Resource::kDeployments);
  CHECK(path("GET", "/apis/metrics.k8s.io/v1beta1/namespaces/x/pods?labelSelector=a").resource ==
        Resource::kMetrics);
  CHECK(!path("GET", "/apis/custom.metrics.k8s.io/v1beta2").resource);
  CHECK(!path("GET", "/api/v1/namespaces/nodes").resource);
  CHECK(!path("GET", "/").resource);
  CHECK(path("GET", "/api/v1/nodes?resourceVersion=0").fills_cache);
  CHECK(!path("GET", "/api/v1/nodes?limit=1").fills_cache);
  CHECK(path("GET", "/api/v1/nodes?watch=true").is_watch);
}

TEST_CASE("any name becomes one that Kubernetes takes, and different names stay different") {
  CHECK(valid_name("web-1", 3) == "web-1");
  CHECK(valid_name("Shop/Web_1", 3) == "shop-web-1--3");
  CHECK(valid_name("shop/web_1", 4) == "shop-web-1--4");
  CHECK(valid_name("1", 0) == "x--0");
  CHECK(valid_name(std::string(100, 'a'), 7) == std::string(32, 'a') + "--7");
}

TEST_CASE("an instance's id leads back to its machine") {
  CHECK(machine_with_instance_id(instance_id({41})) == MachineId{41});
  CHECK(!machine_with_instance_id("i-placeholder-a-1").valid());
}

TEST_CASE("a real program gets only the flags that differ from its defaults") {
  const Scenario scenario = scenario_of(R"(
    autoscaler: {version: 1.30.7, flags: {scan-interval: 10s, scale-down-unneeded-time: 2d,
                 expander: [priority, random], ignore-taint: [a, b], kubeconfig: /etc/real}}
    nodeGroups: [{name: a, provider: aws-asg, max: 1, node: {cpu: 1, memory: 1Gi}, flags: {scale-down-unready-time: 1m}}])");
  const auto& settings = scenario.settings.get<autoscaler::Settings>();
  const auto defaults = autoscaler::default_flags(settings.version, FlagDefaults::kUpstream);
  CHECK(command_line_flags(settings.flags, defaults, settings.version) ==
        std::vector<std::string>{"--expander=priority,random", "--ignore-taint=a", "--ignore-taint=b",
                                 "--scale-down-unneeded-time=172800s"});
  CHECK(own_autoscaler_flags(scenario, scenario.groups[0]) == FlagValues{{"scale-down-unready-time", "1m"}});
}

TEST_CASE("a workload's rules select its own pods, and its containers keep their requests") {
  const Scenario scenario = scenario_of(R"(
    workloads:
      - name: web
        priority: -5
        requests: {cpu: 2, nvidia.com/gpu: 1}
        containers: {App: {requests: {cpu: 500m}}}
        affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}
        topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}])");
  const Json pod = workload_object(scenario.workloads[0], "web", true)["spec"]["template"]["spec"];
  const Json own = Json::parse(R"({"matchLabels": {"scalerace.test/workload": "web"}})");
  CHECK(pod["affinity"]["podAntiAffinity"].front()[0]["labelSelector"] == own);
  CHECK(pod["topologySpreadConstraints"][0]["labelSelector"] == own);
  CHECK(!pod["topologySpreadConstraints"][0].contains("minDomains"));
  CHECK(pod["containers"][0]["resources"]["requests"]["cpu"] == "500m");
  CHECK(pod["initContainers"][0]["resources"]["requests"]["cpu"] == "2");
  CHECK(pod["initContainers"][0]["resources"]["limits"]["nvidia.com/gpu"] == "1");
  CHECK(pod["priorityClassName"] == object_name(priority_class(scenario.workloads[0])));
  CHECK(
      !workload_object(scenario.workloads[0], "web", false)["spec"]["template"]["spec"].contains("affinity"));
}

}  // namespace
}  // namespace scalerace::recording
