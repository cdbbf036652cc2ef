#include <fmt/format.h>

#include <map>
#include <optional>

#include "models/autoscaler/checks/checks.h"

namespace scalerace::autoscaler {
namespace {

class CooldownIgnored : public Handling<Check, LoopStarted, record::ScaleDownStarted, record::RemovalEnded> {
 public:
  CooldownIgnored(CheckContext& in, const Settings& settings)
      : Handling(in, CheckKind::kCooldownIgnored),
        delay_(settings.flags.delay_after_delete),
        local_(settings.flags.delay_type_local) {}

 private:
  struct Cooldown {
    Time since{};
    RecordId loop;
    RecordId cause;
    RecordId last_reported;
  };

  // A new process knows nothing of the last one's deletions.
  void on(const Record& /*record*/, const LoopStarted& loop) override {
    if (loop.number == 1) cooldowns_.clear();
  }

  void on(const Record& record, const record::ScaleDownStarted& start) override {
    const std::optional<Time> now = context.scaler->start_of(start.loop);
    if (!now || !start.group.valid()) return;
    const auto found = cooldowns_.find(local_ ? start.group : GroupId{});
    if (found != cooldowns_.end()) {
      Cooldown& cooldown = found->second;
      if (cooldown.loop == start.loop || cooldown.last_reported == start.loop) return;
      if (cooldown.since <= *now && *now < cooldown.since + delay_) {
        cooldown.last_reported = start.loop;
        report_violation(record, start, cooldown, *now);
      }
    }
    if (!local_) cooldowns_[GroupId{}] = {*now, start.loop, record.id};
  }

  void on(const Record& record, const record::RemovalEnded& end) override {
    if (!local_ || end.outcome != Outcome::kOk) return;
    const record::RemovalRequested* removal = state.removals().find(end.removal);
    if (removal == nullptr || removal->reason != SizeReason::kUnneeded) return;
    cooldowns_[end.group] = {record.at, removal->loop, end.removal};
  }

  void report_violation(const Record& record, const record::ScaleDownStarted& start, const Cooldown& cooldown,
                        Time now) {
    report({.at = record.at,
            .since = cooldown.since,
            .subject = context.names.of(start.group),
            .message =
                fmt::format("the autoscaler began to remove {} only {} after its last scale-down, though "
                            "scale-down-delay-after-delete is {}, so nodes go faster than the flag allows{}",
                            context.names.of(start.group, start.machine),
                            format_rounded(now - cooldown.since), format_duration(delay_),
                            local_ ? ""
                                   : ". This autoscaler starts that delay only if a deletion finishes "
                                     "within its loop, and the last deletion took longer"),
            .group = start.group,
            .evidence = {record.id, cooldown.cause}});
  }

  Duration delay_;
  bool local_;
  std::map<GroupId, Cooldown> cooldowns_;  // the cluster's is under no group
};

}  // namespace

std::unique_ptr<Check> check_cooldown_ignored(CheckContext& context, const Settings& settings) {
  return std::make_unique<CooldownIgnored>(context, settings);
}

}  // namespace scalerace::autoscaler
