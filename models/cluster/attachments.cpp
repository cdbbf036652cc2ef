#include "models/cluster/attachments.h"

namespace scalerace::cluster {
namespace {

// Upstream: ReconcilerMaxWaitForUnmountDuration.
constexpr Duration kLongestUnmount = 6min;

}  // namespace

// A DaemonSet's claim can only be one that many nodes attach at once.
std::vector<Attachments::Volume> Attachments::volumes_of(const Pod& pod) const {
  std::vector<Volume> volumes;
  if (environment_.catalog.is_daemon_set(pod.workload)) return volumes;
  const PlacementRules& rules = environment_.catalog.rules();
  for (const ClaimId claim : rules.of(pod.workload).claims)
    volumes.emplace_back(claim, rules.claim(claim).per_ordinal ? pod.ordinal : 0);
  return volumes;
}

void Attachments::hold(const Pod& pod, RecordId cause) {
  if (!pod.running) return;
  for (const Volume& volume : volumes_of(pod))
    holds_.try_emplace(volume, Hold{pod.id, pod.group, pod.node, cause});
}

// Upstream: reconciler.reconcile. The wait begins when no pod on the node wants the volume any more.
void Attachments::abandon(const Pod& pod, RecordId cause) {
  hold(pod, cause);
  detach_after(kLongestUnmount, pod);
}

void Attachments::detach_after(Duration wait, const Pod& pod) {
  if (holds_.empty()) return;
  for (const Volume& volume : volumes_of(pod)) {
    const auto found = holds_.find(volume);
    if (found == holds_.end() || found->second.pod != pod.id) continue;
    found->second.pod = {};
    environment_.queue.after(wait, [this, found] {
      const auto hold = holds_.extract(found);
      for (const auto& retry : hold.mapped().waiting) retry();
    });
  }
}

bool Attachments::delays(const Pod& pod, std::function<void()> retry) {
  if (holds_.empty()) return false;
  for (const Volume& volume : volumes_of(pod)) {
    const auto found = holds_.find(volume);
    if (found == holds_.end() || found->second.node == pod.node) continue;
    Hold& hold = found->second;
    environment_.trace.emit(actors::kCluster,
                            record::VolumeAwaited{pod.workload, pod.id, hold.group, hold.node}, {hold.cause});
    hold.waiting.push_back(std::move(retry));
    return true;
  }
  return false;
}

}  // namespace scalerace::cluster
