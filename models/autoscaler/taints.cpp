#include "models/autoscaler/taints.h"

#include <algorithm>
#include <iterator>

namespace scalerace::autoscaler {
namespace {

constexpr Duration kConflictRetry = 750ms;
constexpr Duration kConflictPatience = 5s;

// Tainting again does not renew the taint's time.
Node::Spec edited(Node::Spec spec, TaintEdit edit, Time now, bool cordons) {
  const bool tainted = spec.tainted_since.has_value();
  if (edit == TaintEdit::kAddSoft || edit == TaintEdit::kRemoveSoft) {
    spec.soft_tainted = edit == TaintEdit::kAddSoft;
  } else if (edit == TaintEdit::kAddHard && !tainted) {
    spec.tainted_since = now;
    if (cordons && !spec.cordoned) spec.cordoned = spec.cordoned_by_scaler = true;
  } else if (edit == TaintEdit::kReopen || (edit == TaintEdit::kRemoveHard && tainted)) {
    spec.tainted_since.reset();
    if (edit == TaintEdit::kReopen ? spec.cordoned_by_scaler : cordons) spec.uncordon();
  }
  return spec;
}

}  // namespace

// Upstream: taints.AddTaints and CleanTaints.
Task<bool> edit_taints(Context* context, MachineId id, TaintEdit edit, RecordId cause) {
  const Node* cached = context->view.node_cache().find(id);
  if (cached == nullptr) co_return false;
  // The release also lifts a cordon that was there before its taint.
  if (edit == TaintEdit::kRemoveHard && context->protocol.lift_stray_taints) edit = TaintEdit::kReopen;
  Node node = *cached;
  api::Store<Node>& nodes = context->cluster.nodes.store();
  const Origin origin{kActor, {cause}};
  const Time deadline = context->program.now() + kConflictPatience;
  for (bool fresh = false;; fresh = true) {
    if (fresh) {
      const api::Reply<Node> read = co_await context->client.get(nodes, id, node.group);
      if (!read.ok()) co_return false;
      node = read.object;
    }
    const Node::Spec wanted =
        edited(node.spec, edit, context->program.now(), context->flags.cordon_before_terminating);
    if (std::exchange(node.spec, wanted) == wanted) {
      if (fresh) co_return true;
      continue;
    }
    const api::Reply<Node> written = co_await context->client.update(nodes, node, origin);
    if (written.status != Status::kConflict || context->program.now() >= deadline) co_return written.ok();
    co_await context->program.process.sleep(kConflictRetry);
  }
}

// Upstream: StaticAutoscaler.cleanUpIfRequired.
Task<> clean_hard_taints(Context* context) {
  for (const MachineId id : context->view.closed()) {
    const Node& node = *context->view.node(id);
    const bool listed = context->release.cleans_unready_nodes || (node.status.ready && !node.spec.cordoned);
    if (node.spec.tainted_since && listed)
      co_await edit_taints(context, id, TaintEdit::kRemoveHard, context->program.restarted);
  }
}

// Upstream: UpdateSoftDeletionTaints. Removals come first, and otherwise the order is that of a Go map.
Task<> update_soft_taints(Context* context, const IdSet<MachineId>* unneeded, Random order) {
  std::vector<MachineId> wrong;
  std::ranges::set_symmetric_difference(*unneeded, context->view.soft_tainted(), std::back_inserter(wrong));
  order.shuffle(wrong);
  std::ranges::stable_partition(wrong, [&](MachineId id) { return !unneeded->contains(id); });
  const Time deadline = context->program.now() + context->flags.max_bulk_soft_taint_time;
  int budget = context->flags.max_bulk_soft_taint_count;
  for (const MachineId id : wrong) {
    if (context->view.node(id)->spec.tainted_since) continue;
    if (budget-- <= 0 || context->program.now() >= deadline) co_return;
    const TaintEdit edit = unneeded->contains(id) ? TaintEdit::kAddSoft : TaintEdit::kRemoveSoft;
    co_await edit_taints(context, id, edit);
  }
}

Task<> lift_stray_taints(Context* context, DeletionTracker deletions) {
  for (const MachineId id : context->view.closed()) {
    const Node& node = *context->view.node(id);
    const bool own = node.spec.tainted_since || node.spec.cordoned_by_scaler;
    if (own && context->manages(node) && !deletions.contains(id) &&
        !context->provider(node.group).departing(node.group, id))
      co_await edit_taints(context, id, TaintEdit::kReopen);
  }
}

}  // namespace scalerace::autoscaler
