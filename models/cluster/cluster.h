#pragma once

#include "models/cluster/cloud.h"
#include "models/cluster/disruption_budgets.h"
#include "models/cluster/hpas.h"
#include "models/cluster/nodes.h"

namespace scalerace::cluster {

// The parts of a cluster that no fault of a controller strikes, wired together.
struct Cluster {
  Cluster(Environment& environment, const Settings& settings)
      : table(environment.catalog, true),
        pods(environment, table),
        scheduler(environment, settings, table, pods),
        workloads(environment, table, pods, scheduler),
        hpas(environment.catalog),
        budgets(environment.catalog, workloads, pods),
        nodes(environment, table, pods, scheduler, workloads),
        cloud(environment, nodes) {}
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  ClusterSnapshot table;
  Pods pods;
  Scheduler scheduler;
  Workloads workloads;
  Hpas hpas;
  DisruptionBudgets budgets;
  Nodes nodes;
  Cloud cloud;
};

}  // namespace scalerace::cluster
