#include "analysis/timeline/root_cause.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/timeline/late_pass.h"
#include "input/words.h"

namespace scalerace {
namespace {

class RootCauseFinder {
 public:
  RootCauseFinder(const Violation& violation, const Timeline& timeline)
      : violation_(with_late_pass(violation, timeline)), timeline_(timeline) {}

  std::vector<RootCause> find() && {
    switch (violation_.check) {
      case CheckKind::kDoubleScaleDown:
        if (!find_lost_reply()) find_late_deletion();
        break;
      case CheckKind::kWrongNodeRemoved:
        if (!follows_double_scale_down() && !find_lost_reply()) find_removed_mark();
        break;
      case CheckKind::kOverprovisioning:
        if (!find_restart(
                "It forgot the scale-up that was under way, and did not count its nodes as upcoming."))
          find_terminating_nodes();
        break;
      case CheckKind::kAutoscalerStuck: find_refused_decrease(); break;
      default: break;
    }
    return std::move(found_);
  }

 private:
  template <class T>
  const Record* in_chain(auto wanted) const {
    for (const Narrated& cause : violation_.causes) {
      if (const T* what = cause.record.as<T>(); what != nullptr && wanted(*what)) return &cause.record;
    }
    return nullptr;
  }

  // Calls `visit` for the records up to the violation.
  void since(Time from, auto visit) const {
    const RecordId end = timeline_.trace->first_from(violation_.at + 1us);
    for (RecordId id = timeline_.trace->first_from(from); id < end; ++id.value) {
      if (const logs::LogStep step = timeline_.step(id); !step.is_note) visit(step.record);
    }
  }

  bool add(RootCause::Kind kind, const Record& step, std::string sentence) {
    found_.push_back({kind, step.at, timeline_.step(step.id).source, std::move(sentence)});
    return true;
  }

  Time first_write() const {
    const Record* write = in_chain<record::TargetChanged>([](const auto& /*any*/) { return true; });
    return write != nullptr ? write->at : violation_.at;
  }

  bool follows_double_scale_down() const {
    return std::ranges::any_of(timeline_.judgement.violations, [&](const Violation& other) {
      return other.check == CheckKind::kDoubleScaleDown && other.subject == violation_.subject &&
             other.at <= violation_.at;
    });
  }

  bool find_lost_reply() {
    const Record* lost = in_chain<record::Request>([](const auto& request) { return request.committed; });
    return lost != nullptr &&
           add(RootCause::Kind::kLostReply, *lost,
               "A write of the lower target was committed, but its reply was an error. "
               "The autoscaler retried, and subtracted the same machines from the new target.");
  }

  bool find_restart(std::string_view consequence) {
    std::optional<Record> restart;
    since(first_write(), [&](const Record& record) {
      if (record.is<record::EventEnded>()) restart = record;
    });
    return restart &&
           add(RootCause::Kind::kRestart, *restart, fmt::format("The autoscaler restarted. {}", consequence));
  }

  void find_late_deletion() {
    const Record* write =
        in_chain<record::TargetChanged>([](const auto& change) { return change.to < change.from; });
    if (write == nullptr) return;
    std::optional<Record> pass;
    const auto note_pass = [&](const Record& record) {
      if (!pass && group_of(record) == group_of(*write) && traits_of(record).late > kOneMoment) pass = record;
    };
    since(write->at, note_pass);
    note_pass(violation_.causes.back().record);
    const std::string delay =
        pass ? fmt::format("MCM acted on the lower target only after {}",
                           format_rounded(traits_of(*pass).late))
             : fmt::format("The machines were still there {} after the target was lowered for them",
                           format_rounded(violation_.at - write->at));
    add(RootCause::Kind::kLateDeletion, pass ? *pass : *write,
        delay + ". The autoscaler found the same machines again, and subtracted them a second time.");
    find_throttling(write->at);
    find_restart("It forgot which machines it had already asked to delete.");
  }

  void find_throttling(Time first_write) {
    const logs::Fact* wait = timeline_.hints.longest_wait;
    if (wait == nullptr || wait->length < 500ms || wait->at < first_write - 10min ||
        wait->at > violation_.at + 10min)
      return;
    found_.push_back({RootCause::Kind::kThrottled, wait->at, wait->source,
                      fmt::format("MCM was waiting for its own rate limiter, up to {} for one request.",
                                  format_rounded(wait->length))});
  }

  void find_removed_mark() {
    const Record* reset = in_chain<record::MachineChanged>(
        [](const auto& machine) { return machine.change == MachineChange::kUnmarked; });
    if (reset == nullptr) return;
    const auto& machine = *reset->as<record::MachineChanged>();
    add(RootCause::Kind::kMarkRemoved, *reset,
        fmt::format("The autoscaler removed the deletion mark (priority 1) from {} before MCM had deleted "
                    "it. MCM then had a lower target and no marked machine for it, so it picked another.",
                    timeline_.names.of(machine.group, machine.machine)));
  }

  // Those that the autoscaler chose have its taint, by which it knows them.
  void find_terminating_nodes() {
    constexpr Duration kLongestDeletion = 30min;
    std::set<MachineId> chosen;
    std::map<MachineId, Record> terminating;
    since(violation_.at - kLongestDeletion, [&](const Record& record) {
      if (const auto* start = record.as<record::ScaleDownStarted>()) chosen.insert(start->machine);
      const auto* deletion = record.as<record::MachineDeleting>();
      if (deletion != nullptr && deletion->registered && !chosen.contains(deletion->machine) &&
          timeline_.names.of(deletion->group) == violation_.subject)
        terminating.emplace(deletion->machine, record);
      const auto* change = record.as<record::MachineChanged>();
      if (change != nullptr && change->change == MachineChange::kGone && record.at < violation_.at)
        terminating.erase(change->machine);
    });
    if (terminating.empty()) return;
    add(RootCause::Kind::kTerminatingNodes, terminating.begin()->second,
        fmt::format("MCM was still deleting {} of {}. The autoscaler counted the terminating nodes as the "
                    "new ones, saw too few on the way, and scaled up again.",
                    count_of(std::ssize(terminating), "node"), violation_.subject));
  }

  void find_refused_decrease() {
    const Record* refusal = in_chain<record::RemovalEnded>(
        [](const auto& end) { return end.outcome == Outcome::kWouldDeleteNodes; });
    if (refusal != nullptr) add(RootCause::Kind::kRefusedDecrease, *refusal, kRefusedDecreaseCause);
  }

  Violation violation_;
  const Timeline& timeline_;
  std::vector<RootCause> found_;
};

}  // namespace

std::vector<RootCause> root_causes(const Violation& violation, const Timeline& timeline) {
  return RootCauseFinder(violation, timeline).find();
}

}  // namespace scalerace
