#pragma once

#include <vector>

#include "models/api/client.h"
#include "models/api/work_queue.h"
#include "models/mcm/control_plane.h"
#include "models/mcm/machine_index.h"
#include "models/mcm/settings.h"

namespace scalerace::mcm {

// What the manager's three controllers share. Above all, they share one token bucket.
struct ManagerContext {
  ManagerContext(api::Program& host, const Settings& settings, const Release& behaviour,
                 ControlPlane& objects, cluster::Cluster& real);

  // The group's cached MachineSets, the oldest first.
  std::vector<MachineSet> sets_of(GroupId group) const;

  api::Program& program;
  const ManagerFlags& flags;
  const Release release;
  ControlPlane& plane;
  cluster::Cluster& cluster;
  api::Client control;
  api::Client target;
  api::Informer<MachineDeployment> deployments;
  api::Informer<MachineSet> sets;
  api::Informer<Machine> machines;
  MachineIndex<MachineSetId> machines_by_set;
  std::vector<IdSet<MachineSetId>> sets_by_group;
};

// The end of a pass of either queue: an error is retried up to 15 times, and every key comes again after
// ten minutes.
template <class Key>
void requeue(api::WorkQueue<Key>& queue, Key key, bool succeeded) {
  constexpr int kMostRetries = 15;
  if (!succeeded && queue.failures(key) < kMostRetries) {
    queue.add_rate_limited(key);
  } else {
    queue.forget_failures(key);
  }
  queue.add_after(key, 10min);
}

// Adds a key for a changed count, and notes in the trace if it must wait behind others.
template <class Key>
void enqueue_resize(api::Program& program, api::WorkQueue<Key>& queue, Key key, record::KeyQueued queued,
                    RecordId cause) {
  queue.add(key);
  queued.ahead = queue.ahead_of(key);
  if (queued.ahead > 0) program.emit(queued, {cause, program.restarted});
}

}  // namespace scalerace::mcm
