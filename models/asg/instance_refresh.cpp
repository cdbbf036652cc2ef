// An instance refresh, by the EC2 Auto Scaling guide. It goes by EC2's health check, and knows nothing of
// Nodes.
#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "models/asg/auto_scaling_groups.h"
#include "models/asg/replacement.h"

namespace scalerace::asg {
namespace {

constexpr Duration kRefreshTimeout = 1h;

class InstanceRefresh final : public Replacement {
 public:
  explicit InstanceRefresh(RolloutScope scope) : scope_(std::move(scope)) {}

  std::optional<End> step() override {
    const Time now = scope_.environment.now();
    const std::vector<MachineId> fresh = scope_.find_new_instances();
    if (batch_began_ != kNever && !is_warm(fresh)) {
      if (launched_ != kNever || now < batch_began_ + kRefreshTimeout) return std::nullopt;
      replace(0, 0);
      return End{RolloutOutcome::kNoProgress, scope_.aws.describe(group()).failure};
    }
    if (ahead_ > 0) replace(ahead_, 0);
    if (scope_.old.empty()) return End{};
    begin_batch();
    return std::nullopt;
  }

 private:
  GroupId group() const { return scope_.rollout.group; }
  const GroupSettings& settings() const { return scope_.spec().settings.get<GroupSettings>(); }

  // Whether the group has had all its instances for the warm-up time.
  bool is_warm(const std::vector<MachineId>& fresh) {
    const auto running =
        std::ranges::count_if(fresh, [this](MachineId one) { return scope_.cluster.cloud.runs(one); });
    const bool complete = running + scope_.old.size() >= scope_.desired() + ahead_;
    const Time now = scope_.environment.now();
    if (complete) launched_ = std::min(launched_, now);
    return launched_ != kNever && now >= launched_ + settings().instance_warmup;
  }

  IntOrPercent max_unavailable() const {
    const IntOrPercent own = scope_.spec().max_unavailable;
    return scope_.rollout.max_unavailable.value_or(
        own.value > 0 ? own : IntOrPercent{100 - settings().min_healthy_percentage, true});
  }

  // A batch has at least one instance. Where none may be missing, that one launches first.
  void begin_batch() {
    const int desired = scope_.desired();
    const IntOrPercent unavailable = max_unavailable();
    int ahead = scope_.rollout.max_surge.value_or(IntOrPercent{settings().max_healthy_percentage - 100, true})
                    .rounded_up(desired);
    int at_once = unavailable.rounded_down(desired);
    if (ahead == 0 && at_once == 0) (unavailable.value > 0 ? at_once : ahead) = 1;
    at_once = std::min(at_once, scope_.old.size());
    replace(at_once, std::min(ahead, scope_.old.size() - at_once));
    batch_began_ = scope_.environment.now();
    launched_ = kNever;
  }

  // Ends so many old instances, each from the fullest zone, and then keeps so many ahead.
  void replace(int count, int ahead) {
    std::map<std::string, int> taken;
    const auto zone_of = [this](MachineId one) -> const std::string& {
      return scope_.environment.catalog.offering(scope_.aws.shape(one)).zone;
    };
    std::vector<MachineId> victims;
    while (std::ssize(victims) < count && !scope_.old.empty()) {
      victims.push_back(std::ranges::max(scope_.old.list(), {}, [&](MachineId one) {
        return scope_.aws.in_zone_with(group(), one) - taken[zone_of(one)];
      }));
      ++taken[zone_of(victims.back())];
      scope_.old.erase(victims.back());
    }
    ahead_ = ahead;
    scope_.aws.replace(group(), victims, DeletionReason::kRollout, scope_.began, ahead);
  }

  RolloutScope scope_;
  int ahead_ = 0;  // launched before as many old ones are terminated
  Time batch_began_ = kNever;
  Time launched_ = kNever;  // since when the batch is in service
};

}  // namespace

std::unique_ptr<Replacement> start_instance_refresh(RolloutScope scope) {
  return std::make_unique<InstanceRefresh>(std::move(scope));
}

}  // namespace scalerace::asg
