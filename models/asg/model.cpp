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
  std::vector<Actor> actors() const override { return {kActor}; }
  std::optional<Provider> provider() const override { return kProvider; }

  bool in_use(const ClusterSpec& spec) const override { return spec.uses(kProvider); }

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
             {"rebalanceOverlap", delay(own.rebalance_overlap), "From there until it terminates as many."}}),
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
