#include "input/fields/series.h"
#include "input/fields/simple_bindings.h"
#include "models/asg/auto_scaling_groups.h"
#include "models/asg/explainer.h"
#include "models/common/world.h"

namespace scalerace::asg {
namespace {

using namespace fields;

void check_minimum(const NodeGroupSpec& group, const Value& value, Reading& reading) {
  if (group.provider != kProvider && !value.is_null())
    reading.ignore("asg", "the group's provider is not `aws-asg`", value);
  if (value["min"].is_null()) return;
  require_at_most_max(group, group.settings.get<GroupSettings>().min, "asg.min", value["min"], reading);
}

class AsgModel final : public Model {
 public:
  std::string_view name() const override { return "asg"; }
  std::vector<Actor> actors() const override { return {kActor, kEks, kHandler}; }
  std::optional<Provider> provider() const override { return kProvider; }

  bool in_use(const ClusterSpec& spec) const override { return spec.uses(kProvider); }

  // A `deleteTime` that is given says how long this cluster's Nodes take to go, so it holds for dead ones
  // too.
  void complete(ClusterSpec& spec, const Value& /*section*/) const override {
    for (NodeGroupSpec& group : spec.groups) {
      std::optional<DeadNodeRemoval>& removal = group.settings.edit<GroupSettings>().dead_node_removal;
      if (!removal)
        removal = group.delete_time_given ? DeadNodeRemoval::kAfterDeleteTime : DeadNodeRemoval::kWhenUnready;
    }
  }

  std::vector<Note> warnings(const ClusterSpec& spec) const override {
    std::vector<std::string> surging;
    for (const NodeGroupSpec& group : spec.groups) {
      if (group.provider == kProvider && group.max_surge != NodeGroupSpec().max_surge)
        surging.push_back(group.name);
    }
    if (surging.empty()) return {};
    return {
        note_about(surging, "The `maxSurge` of {} has no effect on an ASG. Give it to the `rollout` event.")};
  }

  void install(World& world) const override {
    world.add_backend(kProvider, world.keep<AutoScalingGroups>(world.environment, world.cluster,
                                                               world.spec.settings.get<Settings>()));
  }

  std::unique_ptr<explain::Explainer> explainer(const explain::Query& query) const override {
    return std::make_unique<AsgExplainer>(*this, query);
  }

  Fields fields(ClusterSpec& spec) const override {
    constexpr int kMostTokens = 1'000'000;
    Settings& own = spec.settings.edit<Settings>();
    Binding binding = map_of({
        {"bucketSize", integer(own.bucket_size, 1, kMostTokens), "The tokens that the account can save up."},
        {"refillRate", integer(own.refill_rate, 1, kMostTokens), "New tokens a second. A call takes one."},
        {"requestsPerSecond", series(own.requests_per_second, SeriesUse::kCount),
         "The calls of the account's other clients, retries included."},
    });
    binding.write = [write = binding.write, &spec, &own] {
      return spec.uses(kProvider) || own != Settings() ? write() : Value();
    };
    return {{"aws", std::move(binding), "The account's limit on calls to the Auto Scaling API."}};
  }

  Fields group_fields(NodeGroupSpec& group) const override {
    GroupSettings& own = group.settings.edit<GroupSettings>();
    Binding binding = then(
        map_of(
            {{"min", integer(own.min, 0, limits::kNodes), "The ASG's own minimum.", false,
              "the group's `min`", [&] { own.min = group.min; }},
             {"terminationPolicy", choice(own.termination_policy),
              "Which instances are terminated when the desired capacity falls, within the fullest zones."},
             {"spotAllocationStrategy", choice(own.spot_strategy),
              "Which machine type a spot launch tries first. The first two pick at random, as spare capacity "
              "is unknown."},
             {"suspendedProcesses", list(own.suspended, choice<ScalingProcess>),
              "With `AZRebalance`, the group moves no instance between its zones."},
             {"rebalanceDelay", delay(own.rebalance_delay),
              "From uneven zones until AZRebalance launches instances."},
             {"rebalanceOverlap", delay(own.rebalance_overlap), "From there until it terminates as many."},
             {"terminationHandler", choice(own.termination_handler),
              "The mode of aws-node-termination-handler. `imds` drains a node on its interruption notice; "
              "`queue` also before the group terminates it."},
             {"deadNodeRemoval", optional(own.dead_node_removal, choice<DeadNodeRemoval>),
              "When the Node of a dead instance goes. The first waits for both.", false,
              "`after-delete-time` if the group gives `deleteTime`, else `when-unready`"},
             {"updateStrategy", choice(own.update_strategy),
              "With `MINIMAL`, the upgrade of a managed group adds no nodes first."},
             {"forceUpdate", truth(own.force_update),
              "The upgrade of a managed group deletes the pods that it cannot evict, and goes on."},
             {"minHealthyPercentage", integer(own.min_healthy_percentage, 0, 100),
              "The part of the group that an instance refresh keeps in service."},
             {"maxHealthyPercentage", integer(own.max_healthy_percentage, 100, 200),
              "Above 100, an instance refresh launches before it terminates."},
             {"instanceWarmup", duration(own.instance_warmup),
              "How long an instance refresh waits after a batch has launched."}}),
        [&group](const Value& value, Reading& reading) { check_minimum(group, value, reading); });
    // On another provider it would only mislead.
    binding.write = [write = binding.write, &group] {
      return group.provider == kProvider ? write() : Value();
    };
    return {{name(), std::move(binding), "For `aws-asg` groups."}};
  }
};

}  // namespace

const Model& model() {
  static const AsgModel instance;
  return instance;
}

}  // namespace scalerace::asg
