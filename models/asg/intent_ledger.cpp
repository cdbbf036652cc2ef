#include "models/asg/provider.h"
#include "sim/sync.h"

// The intent ledger on an ASG. It is this project's proposal, and no release has it: see docs/ledger.md.
namespace scalerace::asg {
namespace {

// AWS has no conditional write. So the provider's own reads and writes take turns, and each write starts from
// a fresh read.
class IntentProvider final : public AsgProvider {
 public:
  using AsgProvider::AsgProvider;

  bool repairs_size() const override { return !host_.protocol.keep_placeholders; }
  bool refuses_removals(GroupId group) const override { return spare(group) <= 0; }

  Task<bool> refresh() override { return lock_.hold_for(AsgProvider::refresh()); }
  Task<Outcome> increase_size(GroupId group, int delta, Origin origin) override {
    return lock_.hold_for(record_and_increase(group, delta, origin));
  }
  Task<Outcome> delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) override {
    return lock_.hold_for(delete_above_minimum(group, std::move(instances), origin));
  }

 private:
  int spare(GroupId group) const {
    return target(group) - host_.program.environment().catalog.spec(group).min;
  }

  Task<bool> reread(GroupId group) {
    const bool taken = co_await send(Operation::kDescribeGroups, group);
    if (!taken) co_return false;
    read_group(group, aws_.describe(group), of(group).unfulfillable);
    co_await one_way();
    co_return true;
  }

  // The tag comes first. Without the increase it is harmless, since no more nodes are awaited than the group
  // lacks.
  Task<Outcome> record_and_increase(GroupId group, int delta, Origin origin) {
    const int planned_from = target(group);
    bool ok = true;
    if (host_.protocol.record_scale_ups) ok = co_await tag(group, delta);
    if (ok) ok = co_await reread(group);
    if (!ok) co_return Outcome::kApiError;
    // The next loop plans again from the new capacity.
    if (target(group) != planned_from) co_return Outcome::kOk;
    co_return co_await AsgProvider::increase_size(group, delta, origin);
  }

  Task<bool> tag(GroupId group, int nodes) {
    std::vector<RecordedScaleUp> scale_ups = recorded_scale_ups(group);
    record_scale_up(scale_ups, {nodes, host_.program.now()}, host_.max_node_provision_time(group));
    const bool taken = co_await send(Operation::kTag, group);
    if (!taken) co_return false;
    aws_.tag(group, scale_ups);
    co_await one_way();
    co_return true;
  }

  // The release tests the minimum once for a whole batch.
  Task<Outcome> delete_above_minimum(GroupId group, std::vector<Instance> instances, Origin origin) {
    const bool fresh = co_await reread(group);
    if (!fresh) co_return Outcome::kApiError;
    if (std::ssize(instances) > spare(group)) co_return Outcome::kAtMinimum;
    co_return co_await AsgProvider::delete_nodes(group, instances, origin);
  }

  Mutex lock_{host_.program.process};
};

}  // namespace

std::unique_ptr<NodeProvider> make_intent_provider(const ProviderHost& host, AutoScalingGroups& aws) {
  return std::make_unique<IntentProvider>(host, aws);
}

}  // namespace scalerace::asg
