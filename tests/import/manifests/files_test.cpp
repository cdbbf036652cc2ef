#include <doctest/doctest.h>

#include "input/limits.h"
#include "scenarios/format/writer.h"
#include "tests/import/manifests/loading.h"
#include "tests/support/files.h"

namespace scalerace::testing {

TEST_CASE("lists of every shape are unwrapped") {
  const std::string item =
      R"({"metadata": {"name": "web"}, "spec": {"replicas": 3, "template": {"spec": {"containers": [{}]}}}})";
  const std::string with_kind = R"({"kind": "Deployment", )" + item.substr(1);
  for (const std::string& file :
       {R"({"kind": "DeploymentList", "items": [)" + item + "]}",
        R"({"items": [)" + item + R"(], "kind": "DeploymentList"})", "[" + with_kind + "]",
        "{kind: List, items: [{kind: List, items: [null, " + with_kind + "]}]}",
        "---\n---\n# nothing\n---\n" + with_kind + "\n---\n"}) {
    CAPTURE(file);
    CHECK(workload_named(load_texts({file}), "web").replicas == 3);
  }
}

TEST_CASE("a folder's other files and kinds do no harm") {
  const ScratchFolder folder;
  folder.write("deep/er/web.YML", deployment("web", 2, "1"));
  folder.write("README.md", "{{ not read");
  folder.write("tsconfig.json", "{ /* not YAML */ \"a\": [}");
  folder.write("values.yaml", "kind: Deployment\nreplicaCount: 2");
  folder.write(".git/old.yaml", deployment("old", 1, "1"));
  folder.write(
      "more.yaml",
      "{kind: Service, metadata: {name: s}}\n---\n{kind: ScaledJob, metadata: {name: nightly}}\n---\n"
      "{apiVersion: longhorn.io/v1, kind: Node, metadata: {name: n}}");
  std::filesystem::create_directory_symlink(folder.path(), folder.path() / "loop");
  const Scenario scenario = load_paths({folder.path()});
  CHECK(scenario.workloads.size() == 1);
  CHECK(scenario.groups.empty());
  CHECK(mentions(scenario.warnings, "tsconfig.json"));
  CHECK(mentions(ignored_named(scenario, "ScaledJob").why, "nightly"));
  CHECK(mentions(ignored_named(scenario, "other-kinds").why, "Service"));
}

TEST_CASE("a broken manifest in a folder is not skipped") {
  const ScratchFolder folder;
  folder.write("a.yaml", deployment("web", 2, "1"));
  folder.write("b.yaml", "kind: Deployment\nspec: [");
  CHECK(error_of_paths({folder.path()}).starts_with("b.yaml:"));
}

TEST_CASE("only a file that is not YAML and added nothing is skipped") {
  const auto error_beside = [](const std::string& text) {
    const ScratchFolder folder;
    folder.write("a.yaml", deployment("web", 2, "1"));
    folder.write("b.yaml", text);
    return error_of_paths({folder.path()});
  };
  CHECK(mentions(error_beside("{kind: poddisruptionbudget, metadata: {name: p}}"), "Write `PodDisr"));
  CHECK(mentions(error_beside("{kind: Node, metadata: {name: n}}\n---\na: [}"), "b.yaml:3: not valid YAML"));
  CHECK(mentions(error_beside(std::string(200, '[')), "depth of nesting"));
  for (const char* foreign : {"a: 1\na: 2", "a: \xff", "a: *b", "{{ toYaml .Values.extra }}",
                              "{kind: Service, metadata: {name: s}}\n---\na: [}"}) {
    CHECK_FALSE_MESSAGE(mentions(error_beside(foreign), "b.yaml"), foreign);
  }
}

TEST_CASE("the items of unrelated JSON are not held to the limits of manifests") {
  std::string ids = "0";
  for (size_t id = 0; id < limits::kManifestEntries; ++id) ids += ",0";
  const ScratchFolder folder;
  folder.write("a.yaml", deployment("web", 2, "1"));
  folder.write("b.json", R"({"items": [{"Deployment": 1, "ids": [)" + ids + "]}]}");
  folder.write("c.json", R"({"items": [{"metadata": {}, "ids": [)" + ids + "]}]}");
  CHECK_FALSE(mentions(load_paths({folder.path()}).warnings, "skipped"));
}

TEST_CASE("input without a manifest is refused") {
  CHECK(error_of_texts({"", deployment("web", 1, "1")}).starts_with("1.yaml:0: it holds no manifests"));
  CHECK(mentions(error_of_texts({"{kind: deployment, metadata: {name: d}}"}), "Write `Deployment`"));
  CHECK(mentions(error_of_texts({"{kind: Service, metadata: {name: s}}"}), "nothing to run"));
}

TEST_CASE("a scenario given as a manifest is named as one") {
  CHECK(mentions(error_of_texts({"workloads: [{name: w}]"}), "looks like a scenario"));
}

TEST_CASE("a bare array of objects without a kind holds no manifests") {
  CHECK(mentions(error_of_texts({"[{metadata: {name: a}}]"}), "holds no manifests"));
}

TEST_CASE("what is large is refused by its limit") {
  std::string labels;
  for (size_t label = 0; label < limits::kManifestEntries; ++label)  // the hostname is one more
    labels += "l" + std::to_string(label) + ": v, ";
  CHECK(mentions(error_of_texts({node("n", labels)}), "entries of one list or map: 10001 is above"));

  const ScratchFolder folder;
  std::string path;
  for (int depth = 0; depth < limits::kNesting; ++depth) path += "d/";
  folder.write(path + "web.yaml", deployment("web", 1, "1"));
  CHECK(mentions(error_of_paths({folder.path()}), "depth of folders: 101 is above"));
}

TEST_CASE("kustomizations that name each other are read once") {
  const ScratchFolder folder;
  folder.write("a/kustomization.yaml", "resources: [../b]");
  folder.write("b/kustomization.yaml", "resources: [../a, ., web.yaml]");
  folder.write("b/web.yaml", deployment("web", 2, "1"));
  CHECK(load_paths({folder.path()}).workloads.size() == 1);
  std::filesystem::create_symlink("self.yaml", folder.path() / "self.yaml");
  CHECK(mentions(error_of_paths({folder.path()}), "cannot be read"));
}

TEST_CASE("of an object given twice the later counts, with a warning if they differ") {
  CHECK_FALSE(mentions(load_texts({deployment("web", 2, "1"), deployment("web", 2, "1")}).warnings, "twice"));
  const Scenario scenario = load_texts({deployment("web", 2, "1"), deployment("web", 5, "1")});
  CHECK(scenario.workloads.at(0).replicas == 5);
  CHECK(mentions(scenario.warnings, "`web` is given twice"));
}

TEST_CASE("a kustomization gives its resources and namespace, and its patches stop the run") {
  const ScratchFolder folder;
  folder.write("base/kustomization.yaml", "resources: [web.yaml]");
  folder.write("base/web.yaml", deployment("web", 2, "1"));
  folder.write("prod/kustomization.yaml",
               "namespace: prod\nresources: [../base]\npatches: [{path: patch.yaml}]");
  folder.write("prod/patch.yaml", "{kind: Deployment, metadata: {name: web}, spec: {replicas: 9}}");
  CHECK(
      error_of_paths({folder.path() / "prod"}).starts_with("kustomization.yaml:3: `kustomization.patches`"));
  const Scenario scenario = load_paths({folder.path() / "prod"}, {"allowIgnored=[kustomization.patches]"});
  CHECK(workload_named(scenario, "web").name_space == "prod");
  CHECK(workload_named(scenario, "web").replicas == 2);
  CHECK(ignored_named(scenario, "kustomization.patches").why == "these are not applied");
}

TEST_CASE("a kustomization's other changes stop the run only where they bear on scaling") {
  const ScratchFolder folder;
  folder.write("base/web.yaml", deployment("web", 2, "1"));
  folder.write("a/kustomization.yaml",
               "{resources: [../base], namePrefix: a-, images: [{name: web, newTag: v2}]}");
  folder.write("b/kustomization.yaml", "{resources: [../base], namePrefix: b-}");
  folder.write("both/kustomization.yaml", "resources: [../a, ../b]");
  folder.write("ca/kustomization.yaml",
               "{resources: [../base], images: [{name: x/cluster-autoscaler, newTag: v1.31.0}]}");
  CHECK(error_of_paths({folder.path() / "a"}) == "");
  CHECK(mentions(error_of_paths({folder.path() / "both"}), "`kustomization.namePrefix`"));
  CHECK(mentions(error_of_paths({folder.path() / "ca"}), "`kustomization.images`"));
}

TEST_CASE("an unrendered template is named as one") {
  const std::string head = "kind: Deployment\nmetadata:\n  name: web\n  labels: {a: '{{ .A }}'}\nspec:\n";
  const std::string error = error_of_texts({head + "  {{- if .Values.x }}\n  replicas: 1\n  {{- end }}\n"});
  CHECK(error.starts_with("1.yaml:6: an unrendered Go template"));
  CHECK(mentions(error, "line 4"));
  CHECK(mentions(error, "helm template"));
  for (const char* field : {"replicas", "template"}) {
    CHECK(error_of_texts({head + "  " + field + ": {{ .Values.x }}"})
              .starts_with("1.yaml:6: an unrendered placeholder"));
  }
  CHECK(
      mentions(error_of_texts({deployment("web", 1, "1") + "---\n{{ include \"more\" . }}"}), "unrendered"));
  CHECK_FALSE(mentions(error_of_texts({head + "  a: 1\n  a: 2\n"}), "template"));
  CHECK(mentions(error_of_texts({deployment("web", 1, "'${CPU}'")}), "1.yaml:9: an unrendered placeholder"));
}

TEST_CASE("secrets, environments and unknown flags' values go nowhere") {
  const std::string private_parts = R"(
kind: Secret
metadata: {name: s}
stringData: {password: hunter2}
---
kind: Deployment
metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}}
spec:
  template:
    metadata: {annotations: {token: hunter2}}
    spec: {containers: [{args: [hunter2], env: [{name: PASSWORD, value: hunter2}]}]}
---
kind: Pod
metadata: {name: ca}
spec: {containers: [{image: cluster-autoscaler, args: [--api-token=hunter2, --api-key, hunter2], env: [{name: K, value: hunter2}]}]}
)";
  const Scenario scenario = load_texts({private_parts, node("n", "")});
  Texts told{to_yaml(to_value(scenario))};
  for (const Note& note : scenario.assumptions) told.push_back(note.text);
  for (const Note& note : scenario.warnings) told.push_back(note.text);
  for (const Ignored& ignored : scenario.ignored) told.push_back(ignored.name + ignored.why);
  for (const char* broken :
       {"kind: Secret\ndata:\n  a: hunter2: x", "kind: Secret\ndata:\n  a: {{ hunter2 }}",
        "kind: Secret\ndata:\n  a: *hunter2", "kind: Pod\nenv:\n  - value: !hunter2 x: y: z"}) {
    told.push_back(error_of_texts({broken}));
    CHECK_FALSE(told.back().empty());
  }
  CHECK(mentions(told, "api-token"));
  for (const std::string& text : told) CHECK_MESSAGE(!mentions(text, "hunter2"), text);
}

}  // namespace scalerace::testing
