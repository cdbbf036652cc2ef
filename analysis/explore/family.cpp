#include "analysis/explore/family.h"

#include <algorithm>

#include "analysis/explore/shrink.h"

namespace scalerace::explore {
namespace {

constexpr int64_t kGreatestSeed = 999'999;  // short enough to type

Depth depth_of(const TrialRunner& runner, const Trial& trial, const std::vector<Event>& effective) {
  if (trial.faults.empty()) return Depth::kNoFault;
  if (effective.empty()) return Depth::kNoEffect;
  const std::vector<Event>& own = runner.base().events;
  const Time first_event = own.empty() ? Time{} : std::ranges::min_element(own, {}, &Event::at)->at;
  const auto leaves_time = [&](const Event& fault) {
    return std::max(first_event, fault.at + fault.length.value_or(0s)) + runner.time_to_act() <=
           runner.base().duration;
  };
  return std::ranges::any_of(effective, leaves_time) ? Depth::kTested : Depth::kNoTimeToAct;
}

}  // namespace

Family::Family(const Ground& ground, bool aimed, Random random)
    : runner_(ground.runner),
      aimed_(aimed),
      random_(random),
      seed_(static_cast<uint64_t>(random_.between(1, kGreatestSeed))),
      drawer_(ground.targets, ground.kinds, runner_.end_of_faults(), random.stream("faults")) {
  // A wrong guess can spoil every run that has it.
  for (const Event& guess : runner_.guesses()) {
    if (random_.below(4) > 0) guesses_.push_back(guess);
  }
  if (runner_.baseline())
    calm_baseline_ = runner_.judge(Simulation(runner_.base()), *runner_.baseline(), seed_);
}

ExploreResult Family::run_next(int number) {
  const bool guessing = !parents_.empty() && !guesses_.empty();
  Member child = next_member();
  const Simulation simulation(runner_.scenario_of(child.trial));
  const RunResult run = runner_.run(simulation, runner_.policy(),
                                    {.seed = seed_, .with_causes = false, .observers = {&child.moments}});
  events_ += run.events;
  ExploreResult one{.runs = 1};
  const std::vector<Goal> goals = own_goals(simulation, run.judgement, one);
  if (parents_.empty()) met_without_faults_ = goals;

  one.hits = goals.empty() ? 0 : 1;
  std::vector<Event> effective = runner_.effective_faults(child.trial, run);
  one.depth = depth_of(runner_, child.trial, effective);
  one.unasked_runs = run.program_unasked ? 1 : 0;
  for (const Event& fault : child.trial.faults) one.tried[fault.kind()].labels[label_of(fault)].runs = 1;
  for (const Event& fault : effective) one.tried[fault.kind()].labels[label_of(fault)].effective = 1;
  // The children of a run that found something would only find it again.
  bool build_on = parents_.empty() || (!effective.empty() && effective.size() < kMostFaults);
  for (const Goal goal : goals) {
    const Trial needed = needed_for(child.trial, goal);
    one.shapes[shape_of(goal, needed.faults)] = {1, number, needed.faults.size(), needed};
    build_on = build_on && needed.faults.empty();
  }
  child.trial.faults = std::move(effective);
  if (guessing && build_on) {
    parents_.clear();
    guesses_.clear();
  } else if (guessing) {
    guesses_.erase(guesses_.begin() + random_.between(0, std::ssize(guesses_) - 1));
  }
  if (build_on) parents_.push_back(std::move(child));
  return one;
}

Family::Member Family::next_member() {
  Member child{{seed_, {}}, Moments(runner_.end_of_faults(), Random(random_.next()))};
  if (parents_.empty()) return child;
  if (!guesses_.empty()) return {{seed_, guesses_}, child.moments};
  const Member& parent = parents_[random_.below(parents_.size())];
  child.trial = parent.trial;
  for (int64_t more = random_.between(1, 2); more > 0; --more)
    drawer_.add_to(child.trial.faults, aimed_ ? &parent.moments : nullptr);
  return child;
}

// A harm is not told beside the violation that says the same. A harm that is a matter of degree must also
// show against the baseline's run without faults, since a baseline that a fault has stopped does little.
std::vector<Goal> Family::suspected_harms(const Judgement& run) const {
  std::vector<Goal> harms;
  const auto suspect = [&](Harm harm, const Judgement& other) {
    if (is_worse({.harm = harm}, run, other)) harms.push_back({.harm = harm});
  };
  if (!run.violates(CheckKind::kPendingTooLong)) suspect(Harm::kStarvesPods, Judgement());
  if (!run.violates(CheckKind::kIdleNode))
    suspect(Harm::kKeepsIdleNodes, run.kept_nodes.empty() ? calm_baseline_ : Judgement());
  suspect(Harm::kHoldsReplicas, calm_baseline_);
  suspect(Harm::kFloodsApi, calm_baseline_);
  return harms;
}

// The goals that the run meets, less those that it sets apart in `result`.
std::vector<Goal> Family::own_goals(const Simulation& simulation, const Judgement& run,
                                    ExploreResult& result) const {
  std::vector<Goal> goals = runner_.goals_met(run);
  if (!runner_.baseline()) return goals;
  for (const Goal harm : suspected_harms(run)) goals.push_back(harm);
  std::erase_if(goals, [&](Goal goal) {
    const bool shows = runner_.shows(simulation, goal, run);
    const bool known = std::ranges::count(met_without_faults_, goal) > 0;
    // A fault restarts the count of reversals, and so can hide the baseline's by mere timing.
    const bool flaps_anyway = goal.check == CheckKind::kFlapping && calm_baseline_.violates(*goal.check);
    if (shows && !flaps_anyway && (known || !runner_.is_chance(simulation, goal, run))) return false;
    if (shows || goal.check) result.set_apart[goal] = {1, shows ? 1 : 0};
    return true;
  });
  return goals;
}

Trial Family::needed_for(const Trial& trial, Goal goal) const {
  if (std::ranges::count(met_without_faults_, goal) > 0) return {seed_, {}};
  const Scenario fewest = simplify(runner_, goal, [&](const Shows& shows) {
    const auto shows_with = [&](const std::vector<Event>& faults) {
      return !faults.empty() && shows(runner_.scenario_of({seed_, faults}));
    };
    return runner_.scenario_of({seed_, fewest_faults(trial.faults, shows_with)});
  });
  return {seed_, {fewest.events.begin() + std::ssize(runner_.base().events), fewest.events.end()}};
}

}  // namespace scalerace::explore
