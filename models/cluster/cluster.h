#pragma once

#include "models/cluster/cloud.h"
#include "models/cluster/disruption_budgets.h"
#include "models/cluster/hpas.h"
#include "models/cluster/nodes.h"

namespace scalerace::cluster {

// The parts of a cluster that controller faults do not affect, wired together.
struct Cluster {
  Cluster(Environment& environment, const Settings& settings)
      : snapshot(environment.catalog, true),
        pods(environment, snapshot),
        scheduler(environment, settings, snapshot, pods),
        workloads(environment, snapshot, pods, scheduler),
        hpas(environment.catalog),
        budgets(environment, workloads, pods),
        nodes(environment, settings, snapshot, pods, scheduler, workloads),
        cloud(environment, nodes) {}
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  ClusterSnapshot snapshot;
  Pods pods;
  Scheduler scheduler;
  Workloads workloads;
  Hpas hpas;
  DisruptionBudgets budgets;
  Nodes nodes;
  Cloud cloud;
};

}  // namespace scalerace::cluster
