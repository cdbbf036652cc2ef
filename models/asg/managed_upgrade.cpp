// The update of an EKS managed node group, by the phases of the EKS guide.
#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "models/asg/auto_scaling_groups.h"
#include "models/asg/drain.h"
#include "models/asg/replacement.h"

namespace scalerace::asg {
namespace {

constexpr int kMostUnavailable = 100;
constexpr Duration kBootstrapTimeout = 15min;
constexpr Duration kWaitWhenEmpty = 60s;  // for load balancers to drop the node

class ManagedUpgrade final : public Replacement {
 public:
  explicit ManagedUpgrade(RolloutScope scope)
      : scope_(std::move(scope)),
        first_size_(scope_.desired()),
        old_count_(scope_.old.size()),
        random_(scope_.environment.random.stream("upgrade").stream(scope_.spec().stream_name())) {}

  std::optional<End> step() override {
    const std::vector<MachineId> fresh = scope_.find_new_instances();
    std::erase_if(drains_, [this](const auto& drain) { return !scope_.old.contains(drain.first); });
    if (phase_ == Phase::kSetup && scope_.old.empty()) return End{};
    if (phase_ == Phase::kSetup) add_nodes();
    std::optional<End> end;
    if (phase_ == Phase::kScaleUp) end = await_new_nodes(fresh);
    if (phase_ == Phase::kUpgrade) end = replace_old_nodes(fresh);
    if (phase_ == Phase::kScaleDown) end = remove_extra_node();
    protect(fresh, !end && phase_ != Phase::kScaleDown);
    if (end) scope_.aws.raise_max(group(), 0);
    return end;
  }

 private:
  enum class Phase { kSetup, kScaleUp, kUpgrade, kScaleDown };
  struct Drain {
    RecordId began;
    Time deadline{};
    Time empty_since = kNever;
  };

  GroupId group() const { return scope_.rollout.group; }
  Time now() const { return scope_.environment.now(); }
  const GroupSettings& settings() const { return scope_.spec().settings.get<GroupSettings>(); }
  const Node* node_of(MachineId instance) const { return scope_.cluster.nodes.store().find(instance); }
  bool is_ready(MachineId instance) const {
    return node_of(instance) != nullptr && node_of(instance)->status.ready;
  }
  const std::string& zone_of(MachineId instance) const {
    return scope_.environment.catalog.offering(scope_.aws.shape(instance)).zone;
  }

  int max_unavailable() const {
    const IntOrPercent given = scope_.rollout.max_unavailable.value_or(scope_.spec().max_unavailable);
    return std::clamp(given.rounded_up(first_size_), 1, kMostUnavailable);
  }

  void write_size(int size) {
    written_ = size;
    scope_.aws.set_desired(group(), size,
                           {.actor = kEks, .causes = {scope_.began}, .size_reason = SizeReason::kUpgrade});
  }

  // The guide says "up to" twice the zones. This takes the most.
  void add_nodes() {
    const int zones = static_cast<int>(zones_of(scope_.spec()).size());
    const int usual =
        settings().update_strategy == UpdateStrategy::kMinimal ? 0 : std::max(2 * zones, max_unavailable());
    const int asked = scope_.rollout.max_surge.value_or(IntOrPercent{usual}).rounded_up(first_size_);
    surge_ = std::min(asked, std::max(2 * zones, kMostUnavailable));
    scope_.aws.raise_max(group(), surge_ + std::max(0, first_size_ - scope_.spec().max));
    write_size(first_size_ + surge_);
    progress_ = now();
    phase_ = Phase::kScaleUp;
  }

  // The autoscaler would remove the new nodes while they are still empty.
  void protect(const std::vector<MachineId>& fresh, bool protects) {
    for (const MachineId instance : fresh) {
      const Node* node = node_of(instance);
      if (node == nullptr || node->spec.scale_down_disabled == protects) continue;
      scope_.cluster.nodes.store().change(instance, {kEks, {scope_.began}}, [&](Node& changed) {
        changed.spec.scale_down_disabled = protects;
      });
    }
  }

  // Of the extra nodes and the successors of those that have gone, how many are not Ready. Others may have
  // lowered the desired capacity meanwhile.
  int missing_nodes(const std::vector<MachineId>& fresh) {
    const auto ready =
        static_cast<int>(std::ranges::count_if(fresh, [this](MachineId one) { return is_ready(one); }));
    const int missing =
        std::max(0, std::min(old_count_ + surge_, scope_.desired()) - scope_.old.size() - ready);
    if (missing == 0 || ready > most_ready_) progress_ = now();
    most_ready_ = std::max(most_ready_, ready);
    return missing;
  }

  // Whether a zone of the old nodes has no new one, because nothing launches there.
  bool lacks_a_zone(const std::vector<MachineId>& fresh) const {
    std::set<std::string> reached;
    for (const MachineId instance : fresh) reached.insert(zone_of(instance));
    return surge_ > 0 && std::ranges::any_of(scope_.old, [&](MachineId one) {
             return !reached.contains(zone_of(one)) &&
                    scope_.aws.shortage(group(), scope_.aws.shape(one)) != nullptr;
           });
  }

  End creation_failure() const {
    return {RolloutOutcome::kNodeCreationFailure, scope_.aws.describe(group()).failure};
  }

  std::optional<End> await_new_nodes(const std::vector<MachineId>& fresh) {
    if (missing_nodes(fresh) == 0 && !lacks_a_zone(fresh)) {
      phase_ = Phase::kUpgrade;
    } else if (now() >= began_at_ + kBootstrapTimeout) {
      return creation_failure();
    }
    return std::nullopt;
  }

  std::optional<End> replace_old_nodes(const std::vector<MachineId>& fresh) {
    const int missing = missing_nodes(fresh);
    if (now() >= progress_ + kBootstrapTimeout) return creation_failure();
    if (scope_.old.empty() && missing == 0) {
      phase_ = Phase::kScaleDown;
      written_ = scope_.desired();
      return std::nullopt;
    }
    for (const MachineId instance : scope_.old) cordon(scope_.cluster, instance, {kEks, {scope_.began}});
    begin_drains(max_unavailable() - missing - static_cast<int>(drains_.size()));
    for (auto& [instance, drain] : drains_) {
      if (!advance(instance, drain)) return End{RolloutOutcome::kPodEvictionFailure, drain.began};
    }
    return std::nullopt;
  }

  void begin_drains(int count) {
    if (count <= 0) return;
    std::vector<MachineId> waiting = scope_.old.list();
    std::erase_if(waiting, [this](MachineId one) { return drains_.contains(one); });
    random_.shuffle(waiting);
    waiting.resize(std::min(waiting.size(), static_cast<size_t>(count)));
    for (const MachineId instance : waiting) {
      const record::MachineChanged draining{group(), instance, MachineChange::kDraining};
      drains_[instance] = {scope_.environment.trace.emit(kEks, draining, {scope_.began}),
                           now() + kDrainTimeout};
    }
  }

  // False if the drain has failed.
  bool advance(MachineId instance, Drain& drain) {
    const Origin origin{kEks, {drain.began}};
    if (drain.empty_since == kNever && drain_once(scope_.cluster, instance, origin))
      drain.empty_since = now();
    if (drain.empty_since == kNever && now() >= drain.deadline) {
      if (!scope_.rollout.force.value_or(settings().force_update)) return false;
      delete_pods(scope_.cluster, instance, origin);
      drain.empty_since = now();
    }
    if (drain.empty_since != kNever && now() >= drain.empty_since + kWaitWhenEmpty)
      scope_.aws.replace(group(), {instance}, DeletionReason::kRollout, drain.began, 0);
    return true;
  }

  // One at a time. The group picks the node, and EKS drains it, so its pods move a second time.
  std::optional<End> remove_extra_node() {
    const int desired = scope_.desired();
    if (surge_ == 0 || desired <= first_size_) return End{};
    const std::vector<MachineId> members = scope_.aws.in_service(group());
    const auto is_joining = [this](MachineId one) { return node_of(one) == nullptr; };
    if (desired > written_ || std::ssize(members) < desired || std::ranges::any_of(members, is_joining))
      return End{RolloutOutcome::kLeftLarger, scope_.aws.describe(group()).cause};
    if (!scope_.aws.describe(group()).terminating.empty()) return std::nullopt;
    --surge_;
    write_size(desired - 1);
    scope_.aws.raise_max(group(), surge_);
    return std::nullopt;
  }

  RolloutScope scope_;
  const Time began_at_ = scope_.environment.now();
  const int first_size_;
  const int old_count_;
  Random random_;
  Phase phase_ = Phase::kSetup;
  int surge_ = 0;    // the extra nodes that it has yet to take back
  int written_ = 0;  // the desired capacity, as it last wrote or accepted it
  int most_ready_ = 0;
  Time progress_{};  // when no new node was last missing, or one more was Ready
  std::map<MachineId, Drain> drains_;
};

}  // namespace

std::unique_ptr<Replacement> start_managed_upgrade(RolloutScope scope) {
  return std::make_unique<ManagedUpgrade>(std::move(scope));
}

}  // namespace scalerace::asg
