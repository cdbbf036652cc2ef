#include <fmt/format.h>

#include <map>
#include <optional>

#include "models/autoscaler/checks/checks.h"

namespace scalerace::autoscaler {
namespace {

class CooldownIgnored : public Check {
 public:
  CooldownIgnored(CheckContext& in, const Settings& settings, const DecisionLog& log)
      : Check(in, CheckKind::kCooldownIgnored),
        log_(log),
        delay_(settings.flags.delay_after_delete),
        local_(settings.flags.delay_type_local) {}

  Kinds kinds() const override {
    return kinds_of<LoopStarted, record::ScaleDownStarted, record::RemovalEnded>();
  }

  void on_record(const Record& record) override {
    if (const auto* start = record.as<record::ScaleDownStarted>()) on_start(record, *start);
    if (const auto* end = record.as<record::RemovalEnded>()) on_removed(record, *end);
    // A new process knows nothing of the last one's deletions.
    if (const auto* loop = record.as<LoopStarted>(); loop != nullptr && loop->number == 1) {
      cooldowns_.clear();
    }
  }

 private:
  const DecisionLog& log_;

  struct Cooldown {
    Time since{};
    RecordId loop;
    RecordId cause;
    RecordId last_accused;
  };

  void on_start(const Record& record, const record::ScaleDownStarted& start) {
    const std::optional<Time> now = log_.start_of(start.loop);
    if (!now || !start.group.valid()) return;
    const auto found = cooldowns_.find(local_ ? start.group : GroupId{});
    if (found != cooldowns_.end()) {
      Cooldown& cooldown = found->second;
      if (cooldown.loop == start.loop || cooldown.last_accused == start.loop) return;
      if (cooldown.since <= *now && *now < cooldown.since + delay_) {
        cooldown.last_accused = start.loop;
        accuse(record, start, cooldown, *now);
      }
    }
    if (!local_) cooldowns_[GroupId{}] = {*now, start.loop, record.id};
  }

  void on_removed(const Record& record, const record::RemovalEnded& end) {
    if (!local_ || end.outcome != Outcome::kOk) return;
    const record::RemovalRequested* removal = state.removals().find(end.removal);
    if (removal == nullptr || removal->reason != SizeReason::kUnneeded) return;
    cooldowns_[end.group] = {record.at, removal->loop, end.removal};
  }

  void accuse(const Record& record, const record::ScaleDownStarted& start, const Cooldown& cooldown,
              Time now) {
    report(
        {.at = record.at,
         .since = cooldown.since,
         .subject = context.names.of(start.group),
         .message = fmt::format("the autoscaler began to remove {} only {} after its last scale-down, though "
                                "scale-down-delay-after-delete is {}",
                                context.names.of(start.group, start.machine),
                                format_rounded(now - cooldown.since), format_duration(delay_)),
         .group = start.group,
         .evidence = {record.id, cooldown.cause}});
  }

  Duration delay_;
  bool local_;
  std::map<GroupId, Cooldown> cooldowns_;  // the cluster's is under no group
};

}  // namespace

std::unique_ptr<Check> check_cooldown_ignored(CheckContext& context, const Settings& settings,
                                              const DecisionLog& log) {
  return std::make_unique<CooldownIgnored>(context, settings, log);
}

}  // namespace scalerace::autoscaler
