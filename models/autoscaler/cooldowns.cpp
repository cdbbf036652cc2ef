#include "models/autoscaler/cooldowns.h"

namespace scalerace::autoscaler {

Cooldowns::Cooldowns(const Context& context, Time started)
    : context_(context), groups_(context.catalog.groups().size()) {
  // Upstream: NewStaticAutoscaler. Later releases date the last actions an hour back, so only longer delays
  // hold.
  const Time last = context.release.starts_in_cooldown ? started : started - 1h;
  if (!context.flags.delay_type_local) cluster_ = {last, last, last};
}

bool Cooldowns::delay_starts(bool drains) const {
  const Release& release = context_.release;
  const bool by_release = drains ? release.drain_starts_cooldown : release.empty_deletion_starts_cooldown;
  return context_.policy.starts_cooldown({drains}).value_or(by_release);
}

void Cooldowns::deletions_started(bool drains, Time now) {
  if (!context_.flags.delay_type_local && delay_starts(drains)) cluster_.removal = now;
}

void Cooldowns::failed_to_start(Time now) {
  if (!context_.flags.delay_type_local) cluster_.failure = now;
}

void Cooldowns::provider_answered(GroupId group, Outcome outcome, Time now) {
  if (!context_.flags.delay_type_local) return;
  if (outcome != Outcome::kOk) {
    stamps_of(group).failure = now;
  } else if (delay_starts(false)) {
    stamps_of(group).removal = now;
  }
}

ScaleDownHeld Cooldowns::hold(const Stamps& stamps, Time now) const {
  const Flags& flags = context_.flags;
  ScaleDownHeld longest{ScaleDownHold::kNone, kNever};
  for (const ScaleDownHeld one :
       {ScaleDownHeld{ScaleDownHold::kAfterAdd, stamps.add + flags.delay_after_add},
        ScaleDownHeld{ScaleDownHold::kAfterDelete, stamps.removal + flags.delay_after_delete},
        ScaleDownHeld{ScaleDownHold::kAfterFailure, stamps.failure + flags.delay_after_failure}}) {
    if (one.until > now && (longest.hold == ScaleDownHold::kNone || one.until > longest.until)) longest = one;
  }
  return longest;
}

}  // namespace scalerace::autoscaler
