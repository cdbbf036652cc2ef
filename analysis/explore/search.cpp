#include "analysis/explore/search.h"

#include <algorithm>
#include <iterator>

#include "analysis/empty_tests.h"
#include "analysis/explore/example.h"
#include "analysis/explore/family.h"
#include "analysis/explore/shrink.h"

namespace scalerace::explore {
namespace {

bool is_set(const std::atomic<bool>* stop) { return stop != nullptr && stop->load(); }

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
    : bench_(subject, std::move(policy), request.match, request.kinds),
      request_(std::move(request)),
      targets_(bench_.base()) {
  if (const std::optional<InputError> why = why_no_check_can_fail(bench_.base()); why && !request_.match)
    throw InputError({bench_.base().name}, std::string("nothing could be found: ") + why->what(),
                     why->hint());
  std::ranges::copy_if(request_.kinds, std::back_inserter(kinds_),
                       [&](EventKind kind) { return targets_.offer(kind); });
  if (!kinds_.empty()) return;
  throw InputError(
      {bench_.base().name}, "the scenario has nothing for these kinds of fault to strike",
      "Metrics faults need an HPA, cloud faults and lost nodes a node group, and the rest either.");
}

ExploreResult Search::run(const Execution& execution) const {
  ExploreResult result = blank_result();
  Execution by_family = execution;
  if (execution.progress) {
    by_family.progress = [&](size_t done, size_t total) {
      execution.progress(done * kFamilyRuns, total * kFamilyRuns);
    };
  }
  for_each_run(
      static_cast<size_t>((request_.runs + kFamilyRuns - 1) / kFamilyRuns), by_family,
      [&](size_t number) { return run_family(number, execution.stop); },
      [&](size_t, const ExploreResult& family) { result.absorb(family); });
  add_examples(result, execution);
  return result;
}

ExploreResult Search::run_family(size_t number, const std::atomic<bool>* stop) const {
  Family family(bench_, targets_, kinds_, request_.aimed,
                Random(request_.seed).stream("explore").stream(number));
  const int first = static_cast<int>(number) * kFamilyRuns;
  ExploreResult result;
  for (int run = first; run < std::min(request_.runs, first + kFamilyRuns) && !is_set(stop); ++run)
    result.absorb(family.run_next(run));
  return result;
}

ExploreResult Search::blank_result() const {
  ExploreResult result{bench_.summary(), bench_.policy().name, request_.seed, request_.match};
  result.time_to_act = bench_.time_to_act();
  if (!request_.match) result.out_of_reach = checks_out_of_reach(bench_.base());
  for (const EventKind kind : request_.kinds) result.tried[kind].possible = targets_.offer(kind);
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
      if (is_set(execution.stop)) return false;
      const Trial simpler{trial.seed, faults};
      const RunResult run = bench_.run(simpler);
      return bench_.meets(run, goal) && bench_.touching(simpler, run).size() == faults.size();
    };
    trial.faults = shrink_faults(trial.faults, targets_.resources, shows);
    return make_example(bench_, trial, goal);
  };
  for_each_run(roots.size(), {.jobs = execution.jobs}, shrink,
               [&](size_t number, Example example) { roots[number].second->example = std::move(example); });
}

}  // namespace scalerace::explore
