#include "analysis/explore/search.h"

#include <algorithm>
#include <iterator>

#include "analysis/empty_tests.h"
#include "analysis/explore/draw.h"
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

// Runs that share a seed and a few kinds of fault. The first has no added fault. Each of the others takes the
// faults of an earlier one and adds one or two, aimed at that run's moments, so that a second fault can
// affect what only the first brought about.
//
// Where there are guesses, the next runs try ever fewer of them, and the rest build on the first that falls
// short.
class Family {
 public:
  // `runner` and `targets` must outlive it.
  Family(const TrialRunner& runner, const Targets& targets, std::span<const EventKind> kinds, bool aimed,
         Random random)
      : runner_(runner),
        aimed_(aimed),
        random_(random),
        seed_(static_cast<uint64_t>(random_.between(1, kGreatestSeed))),
        drawer_(targets, kinds, runner.base().duration, random.stream("faults")) {
    // A wrong guess can spoil every run that has it.
    for (const Event& guess : runner.guesses()) {
      if (random_.below(4) > 0) guesses_.push_back(guess);
    }
  }

  // The result of one more run, which has this number in the search.
  ExploreResult run_next(int number) {
    const bool guessing = !parents_.empty() && !guesses_.empty();
    Member child = next_member();
    const RunResult run = runner_.run(child.trial, {&child.moments});
    const std::vector<Goal> goals = runner_.goals_met(run);
    if (parents_.empty()) met_without_faults_ = goals;

    ExploreResult one{.runs = 1, .hits = goals.empty() ? 0 : 1};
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

 private:
  struct Member {
    Trial trial;
    Moments moments;
  };

  Member next_member() {
    Member child{{seed_, {}}, Moments(runner_.base().duration, Random(random_.next()))};
    if (parents_.empty()) return child;
    if (!guesses_.empty()) return {{seed_, guesses_}, child.moments};
    const Member& parent = parents_[random_.below(parents_.size())];
    child.trial = parent.trial;
    for (int64_t more = random_.between(1, 2); more > 0; --more)
      drawer_.add_to(child.trial.faults, aimed_ ? &parent.moments : nullptr);
    return child;
  }

  Trial needed_for(const Trial& trial, Goal goal) const {
    if (std::ranges::count(met_without_faults_, goal) > 0) return {seed_, {}};
    return {seed_, fewest_faults(trial.faults, [&](const std::vector<Event>& faults) {
              return !faults.empty() && runner_.meets(runner_.run({seed_, faults}), goal);
            })};
  }

  const TrialRunner& runner_;
  bool aimed_;
  Random random_;
  uint64_t seed_;
  FaultDrawer drawer_;
  std::vector<Event> guesses_;  // still to try
  std::vector<Member> parents_;
  std::vector<Goal> met_without_faults_;
};

std::vector<CheckKind> checks_out_of_reach(const Scenario& scenario) {
  const CheckSettings& checks = scenario.checks;
  std::vector<CheckKind> found;
  if (std::ranges::none_of(scenario.groups, &NodeGroupSpec::autoscaled)) return found;
  for (const auto& [check, after] : {std::pair{CheckKind::kAutoscalerStuck, checks.stuck_after},
                                     {CheckKind::kStrandedNode, checks.stranded_after},
                                     {CheckKind::kPendingTooLong, checks.pending_after},
                                     {CheckKind::kIdleNode, checks.idle_after}}) {
    if (checks.enabled(check) && after >= scenario.duration) found.push_back(check);
  }
  return found;
}

}  // namespace

Search::Search(const Subject& subject, NamedPolicy policy, ExploreRequest request)
    : runner_(subject, std::move(policy), request.match, request.kinds),
      request_(std::move(request)),
      targets_(runner_.base()) {
  if (const std::optional<InputError> why = why_no_check_can_fail(runner_.base()); why && !request_.match)
    throw InputError({runner_.base().name}, std::string("nothing could be found: ") + why->what(),
                     why->hint());
  std::ranges::copy_if(request_.kinds, std::back_inserter(kinds_),
                       [&](EventKind kind) { return targets_.offer(kind); });
  if (!kinds_.empty()) return;
  throw InputError(
      {runner_.base().name}, "the scenario has nothing that these kinds of fault can affect",
      "Metrics faults need an HPA, cloud faults and lost nodes a node group, and the rest either.");
}

ExploreResult Search::run(const Execution& execution) const {
  ExploreResult result{runner_.summary(), runner_.policy().name, request_.seed, request_.match};
  result.time_to_act = runner_.time_to_act();
  if (!request_.match) result.out_of_reach = checks_out_of_reach(runner_.base());
  for (const EventKind kind : request_.kinds) result.tried[kind].possible = targets_.offer(kind);
  Execution by_family = execution;
  by_family.progress = [&](size_t done, size_t total) {
    if (execution.progress) execution.progress(done * kFamilyRuns, total * kFamilyRuns);
  };
  for_each_run(
      static_cast<size_t>((request_.runs + kFamilyRuns - 1) / kFamilyRuns), by_family,
      [&](size_t number) { return run_family(number, execution); },
      [&](size_t, const ExploreResult& family) { result.absorb(family); });
  add_examples(result, execution);
  return result;
}

ExploreResult Search::run_family(size_t number, const Execution& execution) const {
  Family family(runner_, targets_, kinds_, request_.aimed,
                Random(request_.seed).stream("explore").stream(number));
  const int first = static_cast<int>(number) * kFamilyRuns;
  ExploreResult result;
  for (int run = first; run < std::min(request_.runs, first + kFamilyRuns) && !execution.stopped(); ++run)
    result.absorb(family.run_next(run));
  return result;
}

// A root of the whole search is a root of every shard that has it, so merging never lacks an example.
void Search::add_examples(ExploreResult& result, const Execution& execution) const {
  std::vector<std::pair<Goal, Finding*>> roots;
  for (auto& [shape, finding] : result.shapes) {
    if (result.root_of(shape) == shape) roots.emplace_back(shape.goal, &finding);
  }
  const auto shrink = [&](size_t number) {
    const Goal goal = roots[number].first;
    Trial trial = roots[number].second->trial;
    const Shows shows = [&](const std::vector<Event>& faults) {
      if (execution.stopped()) return false;
      const Trial simpler{trial.seed, faults};
      const RunResult run = runner_.run(simpler);
      return runner_.meets(run, goal) && runner_.effective_faults(simpler, run).size() == faults.size();
    };
    trial.faults = shrink_faults(trial.faults, targets_.resources, shows);
    return make_example(runner_, trial, goal);
  };
  for_each_run(roots.size(), {.jobs = execution.jobs}, shrink,
               [&](size_t number, Example example) { roots[number].second->example = std::move(example); });
}

}  // namespace scalerace::explore
