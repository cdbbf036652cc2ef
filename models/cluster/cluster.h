#pragma once

#include "models/cluster/cloud.h"
#include "models/cluster/cron_jobs.h"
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
        cron_jobs(environment, pods, workloads),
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
  CronJobs cron_jobs;
  Hpas hpas;
  DisruptionBudgets budgets;
  Nodes nodes;
  Cloud cloud;
};

}  // namespace scalerace::cluster
