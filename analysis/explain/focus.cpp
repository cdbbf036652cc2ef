#include "analysis/explain/focus.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <vector>

#include "input/suggest.h"
#include "input/text.h"
#include "input/words.h"

namespace scalerace::explain {
namespace {

// The inverse of format_rounded.
Moment moment_since_start(Time time) {
  const auto step_at = [](Time at) -> Duration {
    if (at < 1s) return 1ms;
    return at < 10min ? 100ms : 1000ms;
  };
  if (time % step_at(time) != 0s) return {time, time};
  return {time - step_at(time - 1us) / 2, time + step_at(time) / 2 - 1us};
}

// A clock time is rounded to tenths, with ties to the even one. Beside a date, the tenths are then cut off.
Moment moment_on_clock(Time time, ClockTime start, bool dated) {
  const Duration clock = (start + time).time_since_epoch();
  if (clock % (dated ? 1000ms : 100ms) != 0s) return {time, time};
  if (dated) return {time - 50ms, time + 950ms - 1us};
  const Duration half = clock % 200ms == 0s ? Duration(50ms) : 50ms - 1us;
  return {time - half, time + half};
}

// The first such time of day from `start` on.
std::optional<ClockTime> read_time_of_day(std::string text, ClockTime start) {
  if (text.find(':') == 1) text.insert(0, "0");
  if (text.size() == 5) text += ":00";
  const std::string day = format_rfc3339(start);
  const std::optional<ClockTime> time = parse_rfc3339(day.substr(0, day.find('T') + 1) + text);
  if (time && *time < start) return *time + 24h;
  return time;
}

// Finds a node or a pod by its name, and the longest wait of the pods in question.
class NameFinder : public Observer {
 public:
  NameFinder(const Names& names, const Question& question, Focus& focus)
      : names_(&names), question_(&question), focus_(&focus) {
    const auto position = [](const std::vector<std::string>& all, const std::optional<std::string>& name) {
      const auto found = std::ranges::find(all, name.value_or(""));
      return found == all.end() ? -1 : static_cast<int32_t>(found - all.begin());
    };
    focus.group = {position(names.groups, question.node)};
    focus.workload = {position(names.workloads, question.pod)};
    known_ = question.node ? names.groups : names.workloads;
  }

  Kinds kinds() const override {
    return question_->node ? kinds_of<record::MachineChanged>() : kinds_of<record::PodChanged>();
  }

  void on_record(const Record& record) override {
    if (const auto* pod = record.as<record::PodChanged>()) return on_pod(*pod, record.at);
    const auto& machine = *record.as<record::MachineChanged>();
    if (focus_->group.valid() || !is_any(machine.change, MachineChange::kSettled, MachineChange::kCreated))
      return;
    if (!is_named(names_->of(machine.group, machine.machine), *question_->node)) return;
    focus_->group = machine.group;
    focus_->machine = machine.machine;
  }

  void require_found() const {
    if (focus_->group.valid() || focus_->workload.valid()) return;
    const std::string& typed = question_->node ? *question_->node : *question_->pod;
    throw InputError(
        {question_->node ? "--node" : "--pod"},
        fmt::format("no {} of this run is called {}",
                    question_->node ? "node or node group" : "pod or workload", backticked(typed)),
        hint_for(typed));
  }

  // A wait that never ends is asked about at the end; another, at its middle.
  void choose_time(Time end) {
    focus_->at = end;
    focus_->why_then = "the end of the run";
    if (!waiting_.empty() || longest_wait_ < 1s) return;
    focus_->at =
        std::chrono::floor<std::chrono::duration<int64_t, std::deci>>(longest_from_ + longest_wait_ / 2);
    focus_->why_then = focus_->pod.valid() ? "the middle of its wait" : "the middle of the longest wait";
  }

 private:
  std::string hint_for(const std::string& typed) const {
    const bool of_node = question_->node.has_value();
    if (std::ranges::count(of_node ? names_->workloads : names_->groups, typed) > 0) {
      return of_node ? "That is a workload: ask with --pod." : "That is a node group: ask with --node.";
    }
    const std::vector<std::string>& owners = of_node ? names_->groups : names_->workloads;
    if (owners.empty()) return "Ask with --at alone.";
    if (nearest_name(typed, known_)) return suggest_name(typed, known_);
    // A name from a real cluster mostly holds its owner's, between a prefix and a hash.
    const std::string& owner = *std::ranges::max_element(owners, {}, [&](const std::string& name) {
      return typed.find(name) == std::string::npos ? 0 : name.size();
    });
    const bool holds_owner = typed.find(owner) != std::string::npos;
    return fmt::format("A run does not keep real names: {}. Ask about one of them, or about the whole {}. {}",
                       own_names(holds_owner || owners.size() == 1 ? owner : ""),
                       of_node ? "group" : "workload", suggest_name(holds_owner ? owner : typed, owners));
  }

  // The run's names for the nodes or pods of one owner, or else their form.
  std::string own_names(const std::string& owner) const {
    const bool of_node = question_->node.has_value();
    const std::string prefix = owner + (of_node ? "-m" : "-p");
    std::vector<std::string> names;
    std::ranges::copy_if(known_, std::back_inserter(names), [&](const std::string& name) {
      return name.starts_with(prefix) && parse_number(name.substr(prefix.size()));
    });
    if (!names.empty()) return fmt::format("{} has {}", owner, list_of(names));
    return of_node ? "its nodes are GROUP-m1, GROUP-m2 and so on"
                   : "its pods are WORKLOAD-p1, WORKLOAD-p2 and so on";
  }

  bool is_named(std::string name, const std::string& typed) {
    constexpr size_t kMostSuggested = 5000;
    const bool same = name == typed;
    if (known_.size() < kMostSuggested) known_.push_back(std::move(name));
    return same;
  }

  void on_pod(const record::PodChanged& pod, Time now) {
    const bool made = is_any(pod.change, PodChange::kSettled, PodChange::kCreated);
    if (!focus_->workload.valid() && made && is_named(names_->of(pod.workload, pod.pod), *question_->pod)) {
      focus_->workload = pod.workload;
      focus_->pod = pod.pod;
    }
    if (pod.workload != focus_->workload || (focus_->pod.valid() && pod.pod != focus_->pod)) return;
    if (made && !pod.bound) waiting_[pod.pod] = now;
    const auto waited = waiting_.find(pod.pod);
    const bool stopped_waiting = pod.bound || is_any(pod.change, PodChange::kTerminating, PodChange::kGone);
    if (waited == waiting_.end() || !stopped_waiting) return;
    if (now - waited->second > longest_wait_) {
      longest_from_ = waited->second;
      longest_wait_ = now - waited->second;
    }
    waiting_.erase(waited);
  }

  const Names* names_;
  const Question* question_;
  Focus* focus_;
  std::vector<std::string> known_;
  std::map<PodId, Time> waiting_;
  Time longest_from_{};
  Duration longest_wait_{};
};

Focus first_violation(const Subject& subject, const NamedPolicy& policy, uint64_t seed) {
  const RunResult run = subject.run(policy, {.seed = seed, .with_causes = false});
  if (run.judgement.violations.empty()) {
    throw InputError({}, "this run violates no check, so there is no violation to explain",
                     "Ask with `--at TIME`, `--node NAME` or `--pod NAME`.");
  }
  const Time at = run.judgement.violations.front().at;
  return {.at = at, .asked = at, .why_then = "the first violation"};
}

}  // namespace

Moment moment_of(Time time, const Scenario& scenario) {
  if (!scenario.start) return moment_since_start(time);
  return moment_on_clock(time, *scenario.start, scenario.duration >= 24h);
}

Time read_time(const std::string& text, const Scenario& scenario) {
  const std::string typed(trimmed(text));
  std::optional<Time> time = parse_duration(parse_number(typed) ? typed + "s" : typed);
  if (!time && typed.find(':') != std::string::npos) {
    if (!scenario.start) {
      throw InputError({"--at"}, backticked(text) + " is a clock time, but the scenario has no `start`",
                       "Give the time since the run began, such as `2m30s`, or add `--set start=...`.");
    }
    std::optional<ClockTime> clock = parse_rfc3339(typed);
    if (!clock) clock = read_time_of_day(typed, *scenario.start);
    if (clock) time = *clock - *scenario.start;
  }
  if (!time) {
    throw InputError({"--at"}, backticked(text) + " is not a time",
                     "Write `2m30s` or `150`; with a `start`, also `21:40:04` or `2024-12-14T21:40:04Z`.");
  }
  if (*time < 0s || (*time > scenario.duration && !moment_of(*time, scenario).holds(scenario.duration))) {
    const std::string from = scenario.start ? " from " + format_rfc3339(*scenario.start) : "";
    throw InputError({"--at"},
                     fmt::format("{} is outside the run, which lasts {}{}", backticked(text),
                                 format_duration(scenario.duration), from),
                     "Give a time within it, or lengthen it with `--set duration=...`.");
  }
  return *time;
}

Focus resolve(const Question& question, const Subject& subject, const NamedPolicy& policy, uint64_t seed) {
  if (question.node && question.pod) {
    throw InputError({"--node"}, "--node and --pod are separate questions", "Ask one at a time.");
  }
  if (!question.at && !question.node && !question.pod) return first_violation(subject, policy, seed);
  Focus focus;
  if (question.at) {
    focus.asked = read_time(*question.at, subject.scenario());
    focus.at = std::min(moment_of(focus.asked, subject.scenario()).last, subject.scenario().duration);
  }
  if (!question.node && !question.pod) return focus;
  NameFinder finder(subject.simulation().names(), question, focus);
  const bool resolved = focus.group.valid() || (focus.workload.valid() && question.at);
  if (!resolved) subject.run(policy, {.seed = seed, .with_causes = false, .observers = {&finder}});
  finder.require_found();
  if (question.at) return focus;
  finder.choose_time(subject.scenario().duration);
  focus.asked = focus.at;
  return focus;
}

}  // namespace scalerace::explain
