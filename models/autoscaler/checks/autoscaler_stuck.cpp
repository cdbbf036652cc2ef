#include <fmt/format.h>

#include "models/autoscaler/checks/checks.h"

namespace scalerace::autoscaler {
namespace {

// Only a loop that ends early proves that the stall goes on, so this check needs no timer.
class AutoscalerStuck : public Handling<Check, LoopStarted, LoopEnded, record::RemovalEnded> {
 public:
  explicit AutoscalerStuck(CheckContext& in) : Handling(in, CheckKind::kAutoscalerStuck) {}

 private:
  struct Stall {
    Time since{};
    RecordId first_loop;  // its end
    RecordId first_refusal;
    int loops = 0;
    bool reported = false;
  };

  void on(const Record& /*record*/, const LoopStarted& /*loop*/) override {
    // Logs may not say how a loop ended.
    if (in_loop_) stall_ = {};
    in_loop_ = true;
    refusal_ = {};
    why_.clear();
  }

  void on(const Record& record, const record::RemovalEnded& removal) override {
    if (removal.outcome != Outcome::kOk) refusal_ = record.id;
    const record::RemovalRequested* call = state.removals().find(removal.removal);
    if (removal.outcome != Outcome::kWouldDeleteNodes || call == nullptr || !call->group.valid()) return;
    // If the lower target had room for every instance, the provider must have counted placeholders.
    const GroupState& group = state.of(call->group);
    if (!group.all_known() || group.surplus() + call->nameless > 0) return;
    why_ = fmt::format(
        "tried to cancel {} of {} that never launched, and aborted its loop when that failed. Its own "
        "provider code "
        "counts such instances as existing nodes, and so refuses DecreaseTargetSize",
        count_of(call->nameless, "instance"), context.names.of(call->group));
  }

  void on(const Record& record, const LoopEnded& loop) override {
    in_loop_ = false;
    const Time start = context.scaler->start_of(loop.loop).value_or(record.at);
    const Time calm_since = state.faults().calm_since();
    if (stall_.since < calm_since || reached_scale_up(loop.exit)) stall_ = {};
    if (start < calm_since || reached_scale_up(loop.exit)) return;
    if (stall_.loops == 0) stall_ = {start, record.id, refusal_};
    ++stall_.loops;
    if (stall_.reported || record.at - stall_.since < context.settings.stuck_after) return;
    stall_.reported = true;
    report({.at = record.at,
            .since = stall_.since,
            .subject = "autoscaler",
            .message = fmt::format("for {} ({}) no group could scale, because the autoscaler {}",
                                   format_rounded(record.at - stall_.since), count_of(stall_.loops, "loop"),
                                   why_.empty() ? narrate(record, context.names) : why_),
            .evidence = {record.id, refusal_, stall_.first_loop, stall_.first_refusal}});
  }

  Stall stall_;
  bool in_loop_ = false;
  RecordId refusal_;  // in this loop
  std::string why_;   // of that refusal, if known
};

}  // namespace

std::unique_ptr<Check> check_autoscaler_stuck(CheckContext& context) {
  return std::make_unique<AutoscalerStuck>(context);
}

}  // namespace scalerace::autoscaler
