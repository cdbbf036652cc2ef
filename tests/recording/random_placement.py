#!/usr/bin/env python3
"""random_placement.py FIRST COUNT prints a scenario that holds COUNT random clusters, from the seed FIRST on.

Each cluster has nodes, namespaces and label values of its own, so that all can share one control plane.
"""
from __future__ import annotations

import json
import random
import sys
from typing import Any

Json = dict[str, Any]
HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"

# The scheduler's queueing hints miss some changes that free a place, and the pod then waits five minutes untried. So
# that its filters are what is compared, one spare node stays cordoned and another is uncordoned every 8 s. That makes
# it try every pending pod again.
SPARE: Json = {"name": "spare", "provider": "aws-asg", "autoscaled": False, "size": 2, "max": 2,
               "node": {"cpu": 2, "memory": "16Gi"}}
RETRIES: list[Json] = [{"at": "0s", "do": "cordon", "nodeGroup": "spare"},
                       {"at": "2s", "do": "cordon", "nodeGroup": "spare", "for": "2s", "every": "8s"}]


class Cluster:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.name = f"c{seed}"
        self.zones = [f"{self.name}-{letter}" for letter in "abc"]
        self.rack = f"rack-{self.name}"
        self.apps = [f"{self.name}-app{index}" for index in range(3)]
        self.namespaces = [f"{self.name}-x", f"{self.name}-y"]
        self.groups = [self.group(index) for index in range(self.random.randint(2, 4))]
        self.workloads = [self.workload(index) for index in range(self.random.randint(3, 5))]

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def group(self, index: int) -> Json:
        labels = {"cluster": self.name, "disk": self.random.choice(["ssd", "ssd", "hdd"])}
        if self.chance(0.8):
            labels[self.rack] = self.random.choice(["r1", "r2"])
        taints = [{"key": "dedicated", "effect": "NoSchedule"}] if index > 0 and self.chance(0.2) else []
        size = self.random.randint(1, 2)
        return {"name": f"{self.name}-g{index}", "provider": "aws-asg", "autoscaled": False, "size": size, "max": size,
                "zone": self.zones[index] if index < 2 else self.random.choice(self.zones),
                "node": {"cpu": self.random.choice([2, 4]), "memory": "16Gi", "labels": labels, "taints": taints}}

    def selector(self, app: str) -> Json:
        if self.chance(0.7):
            return {"matchLabels": {"app": app if self.chance(0.5) else self.random.choice(self.apps)}}
        return {"matchExpressions": [
            {"key": "app", "operator": self.random.choice(["In", "NotIn"]), "values": self.random.sample(self.apps, 2)},
            {"key": "cluster", "operator": "In", "values": [self.name]}]}

    def term(self, app: str) -> Json:
        term: Json = {"topologyKey": self.random.choice([HOST, HOST, ZONE, self.rack]), "labelSelector": self.selector(app)}
        if self.chance(0.3):
            term[self.random.choice(["matchLabelKeys", "mismatchLabelKeys"])] = [self.random.choice(["tier", "pod-template-hash"])]
        if self.chance(0.2):
            term["namespaces"] = self.random.sample(self.namespaces, self.random.randint(1, 2))
        if self.chance(0.2):
            term["namespaceSelector"] = self.random.choice([{}, {"matchLabels": {"team": "y"}}])
        return term

    def constraint(self, app: str, key: str) -> Json:
        rule: Json = {"topologyKey": key, "labelSelector": {} if self.chance(0.05) else self.selector(app),
                      "maxSkew": self.random.choice([1, 1, 2]), "whenUnsatisfiable": "DoNotSchedule",
                      "nodeTaintsPolicy": self.random.choice(["Ignore", "Honor"]),
                      "nodeAffinityPolicy": self.random.choice(["Ignore", "Honor", "Honor"])}
        if self.chance(0.25):
            rule["minDomains"] = self.random.randint(2, 4)
        if self.chance(0.3):
            rule["matchLabelKeys"] = [self.random.choice(["tier", "pod-template-hash"])]
        return rule

    def claim(self, name: str) -> Json:
        claim: Json = {"name": name}
        if self.chance(0.4):
            claim["allowedZones"] = self.random.sample(self.zones, self.random.randint(1, 2))
            claim["volumeBindingMode"] = self.random.choice(["Immediate", "WaitForFirstConsumer"])
        return claim

    def existing_zone(self) -> str:
        return self.random.choice([*self.zones, "", "__".join(self.zones[:2])])

    def add_rules(self, workload: Json, app: str) -> None:
        affinity = workload["affinity"] = {}
        if self.chance(0.4):
            affinity["podAntiAffinity"] = {REQUIRED: [self.term(app) for _ in range(self.random.choice([1, 1, 2]))]}
        if self.chance(0.25):
            affinity["podAffinity"] = {REQUIRED: [self.term(app) for _ in range(self.random.choice([1, 1, 2]))]}
        elif self.chance(0.2):
            affinity["podAffinity"] = {PREFERRED: [{"weight": 50, "podAffinityTerm": self.term(app)}]}
        if self.chance(0.45):
            keys = self.random.sample([HOST, ZONE, self.rack], self.random.choice([1, 1, 2]))
            workload["topologySpreadConstraints"] = [self.constraint(app, key) for key in keys]
        if workload["kind"] == "StatefulSet":
            workload["podManagementPolicy"] = self.random.choice(["Parallel", "Parallel", "OrderedReady"])
            workload["volumeClaimTemplates"] = [{**self.claim("data"), "zones": [self.existing_zone() for _ in range(2)]}]
        elif self.chance(0.15):
            workload["volumeClaims"] = [{**self.claim("shared"), "zone": self.existing_zone()}]

    def workload(self, index: int) -> Json:
        app, namespace = self.random.choice(self.apps), self.namespaces[self.chance(0.25)]
        kind = "DaemonSet" if index == 0 and self.chance(0.2) else self.random.choice(["Deployment"] * 3 + ["StatefulSet"])
        workload: Json = {
            "name": f"{self.name}-w{index}", "kind": kind, "namespace": namespace, "namespaceLabels": {"team": namespace[-1]},
            "labels": {"app": app, "cluster": self.name, "tier": self.random.choice(["front", "back"])},
            "nodeSelector": {"cluster": self.name, **({"disk": "ssd"} if self.chance(0.2) else {})},
            "requests": {"cpu": self.random.choice(["100m", "500m", "1"])}, "startTime": "0s", "stopTime": "1s"}
        if self.chance(0.3):
            workload["tolerations"] = [{"key": "dedicated", "operator": "Exists"}]
        if self.chance(0.25):
            workload["hostPorts"] = [{"port": 80, "protocol": self.random.choice(["TCP", "TCP", "UDP"]),
                                      "hostIP": self.random.choice(["", "127.0.0.1", "127.0.0.2"])}]
        if kind == "DaemonSet":
            return {**workload, "priority": 100}
        workload["replicas"] = self.random.randint(0, 4)
        self.add_rules(workload, app)
        return workload

    def events(self, at: float) -> list[Json]:
        """One after the other: a cordon, more pods and a rollout."""
        grown, rolled = (self.random.choice([one for one in self.workloads if "replicas" in one]) for _ in range(2))
        events: list[Json] = [{"at": f"{at + 2:.1f}s", "do": "scale", "workload": grown["name"], "replicas": grown["replicas"] + 3}]
        if self.chance(0.3):
            events.append({"at": f"{at:.1f}s", "do": "cordon", "nodeGroup": self.random.choice(self.groups)["name"], "count": 1})
        if self.chance(0.5):
            events.append({"at": f"{at + 8:.1f}s", "do": "rollout", "workload": rolled["name"]})
        return events


def scenario(first: int, count: int) -> Json:
    clusters = [Cluster(seed) for seed in range(first, first + count)]
    return {"name": f"placement-{first}", "duration": f"{45 + count // 2}s",
            "nodeGroups": [group for cluster in clusters for group in cluster.groups] + [SPARE],
            "workloads": [workload for cluster in clusters for workload in cluster.workloads],
            "events": [event for index, cluster in enumerate(clusters) for event in cluster.events(1 + index / 2)] + RETRIES}


if __name__ == "__main__":
    json.dump(scenario(int(sys.argv[1]), int(sys.argv[2])), sys.stdout, indent=1)
